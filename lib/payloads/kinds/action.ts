import { z } from "zod";
import { isRefusal, type RefusalCode, refuseFields } from "@/lib/base/errors";
import { isNonFinite, quoteNonFinite } from "@/lib/base/json/non-finite";
import { MAX_DEPTH, parseJson } from "@/lib/base/json/parse";
import { toPath } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, isSame, type Json, type JsonObject } from "@/lib/base/json/value";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { truncate } from "@/lib/base/text";
import type { Field } from "@/lib/payloads/fields/read-fields";
import { fold, scalarText, spellingsOf, unquote } from "@/lib/payloads/fields/spelling";
import type { Action } from "./reading";

const SPELLINGS = {
  tool: ["tool", "name", "tool_name"],
  arguments: ["arguments", "args", "input"],
  tool_version: ["tool_version"],
  input_schema: ["input_schema"],
};
const KNOWN = new Set(Object.values(SPELLINGS).flat().map(fold));
const AT = "/pending_action";

const refuse = (code: RefusalCode, pointer: string, detail: string) =>
  refuseFields(code, "The checkpoint cannot be accepted", [{ pointer: truncate(pointer, 200), detail }]);

/** JSON that may have been sent as a string. It is read as strictly as the body, and never repaired. */
function unquoteStrictly(value: Json, pointer: string, nonFinite = false): Json {
  if (typeof value !== "string") return value;
  try {
    return parseJson(value, { maxDepth: MAX_DEPTH - toPath(pointer).length, nonFinite });
  } catch (error) {
    if (!isRefusal(error) || error.code !== "invalid_json") throw error;
    const [cause] = error.details.errors ?? [];
    throw refuse("invalid_arguments", pointer + (cause?.pointer ?? ""), `The string is not JSON: ${cause?.detail}`);
  }
}

function agreed(values: Json[], pointer: string): Json | undefined {
  if (values.every((value) => isSame(value, values[0]))) return values[0];
  throw refuse("invalid_arguments", pointer, "It is given twice, under two spellings that differ");
}

const isName = (value: string | undefined): value is string => !!value?.trim() && value.length <= MAX_ID_LENGTH;

/** Reads `pending_action`, and leaves it in the payload under its proper names. */
export function takeAction(payload: JsonObject, repeated: Set<string>): Omit<Action, "preconditions"> {
  for (const pointer of repeated) {
    if (fold(toPath(pointer)[0] ?? "") !== "pendingaction") continue;
    throw refuse("invalid_arguments", pointer, "This key is repeated, so it is unclear what would run");
  }
  const spellings = spellingsOf(payload, "pending_action");
  const posted = agreed(
    spellings.map(([, value]) => unquoteStrictly(value, AT, true)),
    AT,
  );
  if (!isObject(posted)) throw refuse("invalid_payload", AT, "Expected an object with `tool` and `arguments`");

  // An OpenAI tool call has its name and arguments one level down.
  const inner = posted.get("function");
  const members = isObject(inner) ? [...[...posted].filter(([key]) => key !== "function"), ...inner] : [...posted];
  const take = (name: keyof typeof SPELLINGS, read = (value: Json) => value) => {
    const wanted = SPELLINGS[name].map(fold);
    const found = members.filter(([key, value]) => value !== null && wanted.includes(fold(key)));
    return agreed(
      found.map(([, value]) => read(value)),
      `${AT}/${name}`,
    );
  };

  const tool = take("tool");
  if (typeof tool !== "string" || !isName(tool)) {
    throw refuse("invalid_payload", `${AT}/tool`, `Expected the tool's name, of at most ${MAX_ID_LENGTH} characters`);
  }
  const args = take("arguments", (value) => unquoteStrictly(value, `${AT}/arguments`));
  if (!isObject(args)) throw refuse("invalid_arguments", `${AT}/arguments`, "Expected one JSON object; {} for none");
  const [unwritable] = quoteNonFinite(args);
  if (unwritable !== undefined) {
    throw refuse(
      "invalid_json",
      `${AT}/arguments${unwritable}`,
      "JSON has no NaN or Infinity, so a call cannot hold one",
    );
  }
  const version = take("tool_version");
  const toolVersion = scalarText(version);
  if (version !== undefined && !isName(toolVersion)) {
    throw refuse("invalid_payload", `${AT}/tool_version`, `Expected text of at most ${MAX_ID_LENGTH} characters`);
  }
  const inputSchema = take("input_schema", (value) =>
    isNonFinite(value) ? stringifyJson(value) : unquote(value, { nonFinite: true }),
  );

  const action: JsonObject = new Map<string, Json>().set("tool", tool).set("arguments", args);
  if (toolVersion !== undefined) action.set("tool_version", toolVersion);
  if (inputSchema !== undefined) action.set("input_schema", inputSchema);
  for (const [key, value] of members) if (!KNOWN.has(fold(key))) action.set(key, value);
  for (const [key] of spellings) if (key !== "pending_action") payload.delete(key);
  payload.set("pending_action", action);
  return { tool, arguments: args, toolVersion: toolVersion ?? null, inputSchema: inputSchema ?? null };
}

/** `pending_action` once `takeAction` has been through it. The call itself is no part of a view's content. */
export const pendingAction: Field<{ tool_version: string | null }> = {
  schema: z.object({
    tool: z.string().max(MAX_ID_LENGTH).describe("The tool's name."),
    arguments: z.record(z.string(), z.unknown()).describe("One JSON object. It comes back digit for digit."),
    tool_version: z.string().describe("An approval is stale if this differs at resume.").optional(),
    input_schema: z.record(z.string(), z.unknown()).describe("JSON Schema for the arguments and for edits.").optional(),
  }),
  expected: "an object",
  absent: { tool_version: null },
  required: true,
  read(posted, pointer, findings) {
    if (!isObject(posted)) return undefined;
    for (const [key, value] of posted) if (!KNOWN.has(fold(key))) findings.other.push([pointer, value, key]);
    return [posted, { tool_version: scalarText(posted.get("tool_version")) ?? null }];
  },
};

const MAX_PRECONDITIONS = 1000;

export const preconditions: Field<Action["preconditions"]> = {
  schema: z
    .record(z.string(), z.string())
    .describe("Names with versions. An approval is stale if one differs at resume."),
  expected: `an object of at most ${MAX_PRECONDITIONS} names, each with a version of at most ${MAX_ID_LENGTH} characters`,
  absent: [],
  read(posted) {
    const map = unquote(posted);
    if (map === null || stringifyJson(map) === "[]") return [posted, []];
    if (!isObject(map) || map.size > MAX_PRECONDITIONS) return undefined;
    const pairs: Action["preconditions"] = [];
    for (const [name, value] of map) {
      const version = scalarText(value);
      if (version === undefined || Math.max(name.length, version.length) > MAX_ID_LENGTH) return undefined;
      pairs.push([name, version]);
    }
    return [map, pairs];
  },
};
