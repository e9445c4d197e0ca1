import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { z } from "zod";
import { readSsoSettings } from "@/lib/accounts/sso/settings";
import { decodeText } from "@/lib/base/input/decode-text";
import { readBounds } from "@/lib/base/input/read-bounds";
import { type Environment, readSetting, webAddress, wholeNumber } from "@/lib/base/input/read-setting";
import type { Bounds, ModelSettings, SsoSettings } from "@/lib/base/settings";
import { readModelSettings } from "@/lib/model/settings";
import { type Retention, readRetention } from "@/lib/retention/settings";
import { Failure, reasonOf } from "./failure";

export interface Settings {
  /** Unset for the embedded PostgreSQL. */
  databaseUrl?: string;
  dataFolder: string;
  host: string;
  port: number;
  /** An origin, with no slash at the end. Unset unless it was given. */
  publicUrl?: string;
  secret?: string;
  /** The one that `secret` is to replace. */
  previousSecret?: string;
  /** Unset while the metrics are off. */
  metricsToken?: string;
  rateLimit: number;
  bounds: Partial<Bounds>;
  model?: ModelSettings;
  retention: Retention;
  sso?: SsoSettings;
}

export interface AddressFlags {
  host?: string;
  port?: string;
}

const origin = webAddress.refine((given) => given.href === `${given.origin}/`).transform((given) => given.origin);

// Not parsed as a URL here: the driver also takes a list of hosts, which a URL cannot hold.
// An "@" past the host means that a "/", "?" or "#" cut the password short, and errors would show it as the host.
const connectionString = z.string().regex(/^postgres(ql)?:\/\/[^/?#]*([/?#][^@]*)?$/);

export function readSettings(env: Environment, flags: AddressFlags = {}): Settings {
  const setting = <Value>(name: string, schema: z.ZodType<Value>, rule: string) =>
    readSetting(name, env[name], schema, rule);
  const port = [wholeNumber(0, 65535), "a port number from 0 to 65535"] as const;
  return {
    databaseUrl: setting(
      "DATABASE_URL",
      connectionString,
      "of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded",
    ),
    dataFolder: resolve(env.HOLDSHORT_DATA_DIR || ".holdshort"),
    host: flags.host || "127.0.0.1",
    port: readSetting("--port", flags.port, ...port) ?? setting("PORT", ...port) ?? 3000,
    publicUrl: setting(
      "HOLDSHORT_URL",
      origin,
      "an http or https address with no path, like https://holdshort.example.com",
    ),
    secret: setting("HOLDSHORT_SECRET", z.string().min(32), "at least 32 characters long (try `openssl rand -hex 32`)"),
    metricsToken: setting(
      "HOLDSHORT_METRICS_TOKEN",
      z.string().regex(/^[!-~]{32,}$/),
      "at least 32 ASCII characters with no space (try `openssl rand -hex 32`)",
    ),
    previousSecret: setting(
      "HOLDSHORT_PREVIOUS_SECRET",
      z.string().refine((old) => env.HOLDSHORT_SECRET && old !== env.HOLDSHORT_SECRET),
      "the old secret, with a different, new one in HOLDSHORT_SECRET",
    ),
    rateLimit:
      setting(
        "HOLDSHORT_RATE_LIMIT",
        wholeNumber(1, Number.MAX_SAFE_INTEGER),
        "a whole number of requests a second, 1 or more",
      ) ?? 1000,
    bounds: readBounds(env),
    sso: readSsoSettings(env),
    model: readModelSettings(env) ?? undefined,
    retention: readRetention(env),
  };
}

/** Reads the flags, then the environment, then `.env` in the current folder. */
export function loadSettings(flags?: AddressFlags): Settings {
  try {
    // A Python virtual environment is often a folder of that name.
    if (statSync(".env", { throwIfNoEntry: false })?.isFile()) {
      const text = decodeText(readFileSync(".env"), "The file");
      for (const [name, value] of Object.entries(parseEnv(text))) process.env[name] ??= value;
    }
  } catch (error) {
    throw new Failure(`Cannot read .env: ${reasonOf(error)}.`);
  }
  return readSettings(process.env, flags);
}
