import { z } from "zod";
import { refuseFields } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { toPointer } from "@/lib/base/json/pointer";
import { hostFault, urlFault } from "@/lib/notifications/address";
import type { Driver } from "@/lib/notifications/driver";
import type { ChannelInput, SavedChannel, SettingField, SettingValues } from "@/lib/notifications/types";
import type { Issue } from "@/lib/reviews/types";

export interface Settled {
  values: SettingValues;
  generated: SavedChannel["generated"];
}

const issueAt = (name: string, detail: string): Issue => ({ pointer: toPointer(["settings", name]), detail });

function addressFault({ input }: SettingField, value: string | boolean | undefined): string | null {
  if (typeof value !== "string") return null;
  if (input === "url") return urlFault(value);
  return input === "host" ? hostFault(value) : null;
}

/** Makes each generated secret that `values` lacks. */
export function withGenerated(driver: Driver, values: SettingValues): Settled {
  const generated = driver.fields.flatMap(({ name, label, hint, generate }) =>
    generate && !(name in values) ? [{ name, label, hint, value: generate() }] : [],
  );
  return { values: { ...values, ...Object.fromEntries(generated.map(({ name, value }) => [name, value])) }, generated };
}

/**
 * Lays what was entered over the stored settings, and checks the result. No stored secret is carried to a new
 * destination: whoever could redirect a channel could otherwise collect it there.
 */
export function settleSettings(driver: Driver, given: ChannelInput["settings"], stored: SettingValues | null): Settled {
  const enterable = driver.fields.filter(({ secret }) => secret !== "generated");
  const errors = Object.keys(given)
    .filter((name) => !enterable.some((field) => field.name === name))
    .map((name) => issueAt(name, "Unknown field"));

  const values: SettingValues = {};
  for (const field of enterable) {
    const raw = given[field.name];
    const value = typeof raw === "string" ? raw.trim() : (raw ?? "");
    if (value !== "") values[field.name] = value;
    const fault = addressFault(field, values[field.name]);
    if (fault) errors.push(issueAt(field.name, fault));
  }

  const isKept = ({ name, secret }: SettingField) => secret && !(name in values) && given[name] !== null;
  const redirected = driver.fields.some(
    (field) => field.destination && !isKept(field) && values[field.name] !== stored?.[field.name],
  );
  for (const { name, secret } of driver.fields.filter(isKept)) {
    const old = stored?.[name];
    if (old === undefined) continue;
    if (!redirected) values[name] = old;
    else if (secret === "entered") errors.push(issueAt(name, "Enter this again, since the destination has changed"));
  }
  if (errors.length) throw refuseFields("invalid_request", "The request is not valid", errors);

  const settled = withGenerated(driver, values);
  parseInput(z.object({ settings: driver.settings }), { settings: settled.values });
  return settled;
}

/** Where a channel sends to, without the parts of an address that may be secret. */
export const hostsOf = (driver: Driver, values: SettingValues): string[] =>
  driver.fields.flatMap(({ name, input }) => {
    const value = values[name];
    if (typeof value !== "string") return [];
    if (input === "url") return [new URL(value).host];
    return input === "host" ? [value] : [];
  });

/** Takes the channel's secrets out of text from a receiver, which may repeat what it was sent. */
export function withoutSecrets(text: string, secrets: string[]): string {
  const pieces = secrets.flatMap((secret) => {
    const url = /^https?:/i.test(secret) ? URL.parse(secret) : null;
    const parts = url ? [...url.pathname.split("/"), ...url.searchParams.values()] : [];
    return url ? [secret, ...[url.pathname, ...parts].filter((part) => part.length >= 8)] : [secret];
  });
  return pieces.reduce((rest, piece) => rest.replaceAll(piece, "[secret]"), text);
}
