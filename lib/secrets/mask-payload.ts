import { isObject, type Json, type JsonObject } from "@/lib/json/value";
import { maskJson } from "./mask";
import { maskSchema } from "./mask-schema";
import { Masker } from "./masker";
import type { Findings } from "./types";

const ACTION = "pending_action";
/** Words of our own vocabulary, which a password may happen to equal. */
const VOCABULARY = new Set(["kind", "handoff_type", "risk_level", "severity", "urgency", "handoff_priority"]);

/**
 * Masks a whole payload. `schemas` describe the arguments, which are masked as a value of their own: nothing else in
 * the payload can hide a part of the call. Everywhere else, a secret found in one place is hidden in all.
 */
export function maskPayload(payload: JsonObject, schemas: Json[]): Findings & { payload: JsonObject } {
  const action = payload.get(ACTION);
  const [tool, args, schema] = ["tool", "arguments", "input_schema"].map((key) =>
    isObject(action) ? action.get(key) : undefined,
  );
  const apart = new Map<string, Findings & { value: Json }>();
  if (typeof tool === "string") apart.set("tool", { value: tool, paths: [], secrets: [] });
  if (args !== undefined) apart.set("arguments", maskJson(args, { schemas }));
  if (schema !== undefined) apart.set("input_schema", maskSchema(schema));

  function maskAll(known: string[]) {
    const masker = new Masker(known);
    const masked = masker.fields(payload, (item, key) => {
      if (VOCABULARY.has(key) && typeof item === "string" && /^\w{1,20}$/.test(item)) return item;
      if (key !== ACTION || !isObject(item)) return masker.field(key, item);
      return masker.fields(item, (part, name) => apart.get(name)?.value ?? masker.field(name, part));
    });
    return { payload: masked, ...masker.findings };
  }

  const first = maskAll([]);
  const found = new Set([...apart.values(), first].flatMap((part) => part.secrets));
  // Titles and summaries name the tool, and are masked with these.
  const secrets = [...found].filter((secret) => typeof tool !== "string" || !tool.includes(secret));
  const masked = secrets.length ? maskAll(secrets) : first;
  const paths = [...apart].flatMap(([key, part]) => part.paths.map((path) => `/${ACTION}/${key}${path}`));
  return { payload: masked.payload, paths: [...paths, ...masked.paths], secrets };
}
