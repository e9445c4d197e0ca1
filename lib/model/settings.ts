import { z } from "zod";
import { parseDuration } from "@/lib/base/duration";
import { badSetting, type Environment, readSetting, webAddress, wholeNumber } from "@/lib/base/input/read-setting";
import type { ModelSettings } from "@/lib/base/settings";

const PROVIDERS = {
  anthropic: { url: "https://api.anthropic.com/v1", keyName: "ANTHROPIC_API_KEY" },
  openai: { url: "https://api.openai.com/v1", keyName: "OPENAI_API_KEY" },
  // No key of a hosted provider is ever sent to another kind of server.
  compatible: { url: null, keyName: null },
};
export type Provider = ModelSettings["provider"];

const modelName = z.string().regex(/^(anthropic|openai|compatible)\/[!-~]{1,200}$/);

const baseUrl = webAddress
  .refine(({ href, origin, pathname }) => href === origin + pathname)
  .transform(({ href }) => href.replace(/\/$/, ""));
const URL_RULE = "an http or https address with no password or query, like http://127.0.0.1:11434/v1";

const apiKey = z
  .string()
  .trim()
  .regex(/^[!-~]+$/);

const EFFORTS = ["none", "low", "medium", "high", "default"] as const;

const timeLimit = z.string().transform(parseDuration).pipe(z.number().max(600_000));

/** Null if no model is set. A bad setting is refused with a sentence that names it. */
export function readModelSettings(env: Environment): ModelSettings | null {
  const setting = <Value>(name: string, schema: z.ZodType<Value>, rule: string) =>
    readSetting(name, env[name], schema, rule);
  const name = setting("HOLDSHORT_MODEL", modelName, "of the form anthropic/ID, openai/ID or compatible/ID");
  if (!name) return null;
  const provider = name.slice(0, name.indexOf("/")) as Provider;
  const usual = PROVIDERS[provider];

  const url = setting("HOLDSHORT_MODEL_URL", baseUrl, URL_RULE) ?? usual.url;
  if (!url) throw badSetting("HOLDSHORT_MODEL_URL", `set for a compatible model, to ${URL_RULE}`);

  const keyIn = (variable: string | null) => variable && setting(variable, apiKey, "a key, with no spaces in it");
  const key = keyIn("HOLDSHORT_MODEL_KEY") ?? keyIn(usual.keyName) ?? null;
  // A gateway at another address may add the key itself.
  if (!key && url === usual.url) throw badSetting(`HOLDSHORT_MODEL_KEY or ${usual.keyName}`, `set to use ${name}`);

  const effort = setting("HOLDSHORT_MODEL_EFFORT", z.enum(EFFORTS), `one of ${EFFORTS.join(", ")}`) ?? "low";

  return {
    name,
    provider,
    id: name.slice(provider.length + 1),
    url,
    key,
    timeLimitMs: setting("HOLDSHORT_MODEL_TIMEOUT", timeLimit, "a duration of up to 10 minutes, like 90s") ?? 60_000,
    reasoningTokens:
      setting("HOLDSHORT_MODEL_REASONING_TOKENS", wholeNumber(0, 100_000), "a whole number from 0 to 100000") ?? 4000,
    effort: effort === "default" ? null : effort,
    concurrency: setting("HOLDSHORT_MODEL_CONCURRENCY", wholeNumber(1, 64), "a whole number from 1 to 64") ?? 4,
    dailyTokens:
      setting(
        "HOLDSHORT_MODEL_DAILY_TOKENS",
        wholeNumber(1, Number.MAX_SAFE_INTEGER),
        "a whole number of tokens, 1 or more",
      ) ?? 2_000_000,
  };
}
