import { z } from "zod";
import { ROLES } from "@/db/types";
import { badSetting, type Environment, readSetting, wholeNumber } from "@/lib/base/input/read-setting";
import { isOnLoopback } from "@/lib/base/loopback";
import type { SsoSettings } from "@/lib/base/settings";
import { queueName } from "@/lib/policy/schema";
import { NOT_A_GROUP } from "./identity";

/** Only TLS vouches for what the provider says, so plain HTTP is for this machine alone. */
export const isTrustworthy = (url: URL): boolean =>
  url.protocol === "https:" || (url.protocol === "http:" && isOnLoopback(url));

const issuerAddress = z
  .string()
  .trim()
  .refine((text) => URL.canParse(text) && isTrustworthy(new URL(text)) && !/[?#@]/.test(text));
const ISSUER_RULE = "an https address with no query, like https://login.example.com (http is for localhost only)";

function readJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

const access = z.strictObject({ role: z.enum(ROLES).optional(), queues: z.array(queueName).default([]) });
const groupMap = z
  .string()
  .transform(readJson)
  .pipe(z.record(z.string().min(1), access))
  .refine((groups) => Object.values(groups).some(({ role }) => role))
  .transform(
    (groups) =>
      new Map(
        Object.entries(groups).map(([name, given]) => [NOT_A_GROUP.test(name) ? name.toLowerCase() : name, given]),
      ),
  );
const GROUPS_RULE = `JSON that gives at least one group a role (${ROLES.join(", ")}), like {"finance":{"role":"operator","queues":["payments"]}}`;

const word = z.string().trim().min(1);
const scopeList = word.refine((text) => text.split(" ").includes("openid"));
const flag = z.enum(["true", "false"]).transform((text) => text === "true");

/** Undefined if no provider is set. A bad setting is refused with a sentence that names it. The provider is not asked. */
export function readSsoSettings(env: Environment): SsoSettings | undefined {
  const setting = <Value>(name: string, schema: z.ZodType<Value>, rule: string) =>
    readSetting(name, env[name], schema, rule);
  function required<Value>(name: string, schema: z.ZodType<Value>, rule: string): Value {
    const value = setting(name, schema, rule);
    if (value === undefined) throw badSetting(name, `set for single sign-on, to ${rule}`);
    return value;
  }

  const passwords = setting("HOLDSHORT_PASSWORDS", flag, "true or false") ?? true;
  if (!Object.keys(env).some((name) => name.startsWith("HOLDSHORT_OIDC_") && env[name])) {
    if (passwords) return undefined;
    throw badSetting("HOLDSHORT_PASSWORDS", "true unless HOLDSHORT_OIDC_ISSUER is set, or nobody could sign in");
  }
  const settings = {
    issuer: required("HOLDSHORT_OIDC_ISSUER", issuerAddress, ISSUER_RULE),
    clientId: required("HOLDSHORT_OIDC_CLIENT_ID", word, "the client's id at the provider"),
    clientSecret: required("HOLDSHORT_OIDC_CLIENT_SECRET", word, "the client's secret"),
    groups: required("HOLDSHORT_OIDC_GROUPS", groupMap, GROUPS_RULE),
    groupsClaim: setting("HOLDSHORT_OIDC_GROUPS_CLAIM", word, "the name of a claim") ?? "groups",
    name: setting("HOLDSHORT_OIDC_NAME", word.max(30), "a name of at most 30 characters") ?? "single sign-on",
    scopes:
      setting("HOLDSHORT_OIDC_SCOPES", scopeList, "scopes with spaces between, openid among them") ??
      "openid email profile",
    requireVerifiedEmail: setting("HOLDSHORT_OIDC_REQUIRE_VERIFIED_EMAIL", flag, "true or false") ?? true,
    signInHours: setting("HOLDSHORT_OIDC_SIGN_IN_HOURS", wholeNumber(1, 336), "a whole number from 1 to 336") ?? 12,
    passwords,
  };
  required("HOLDSHORT_URL", word, "the public address, to which the provider sends people back");
  if (!passwords && ![...settings.groups.values()].some(({ role }) => role === "admin"))
    throw badSetting("HOLDSHORT_OIDC_GROUPS", "a map with an admin group while HOLDSHORT_PASSWORDS is false");
  return settings;
}
