import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { type Issue, LEVELS, type Level } from "@/db/types";
import { digest } from "@/lib/base/digest";
import { refuseFields } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { canonicalJson, stringifyJson } from "@/lib/base/json/stringify";
import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { MAX_ID_LENGTH, MAX_TEXT_LENGTH } from "@/lib/base/limits";
import { truncate } from "@/lib/base/text";
import { highest } from "@/lib/payloads/envelope";
import { unquote } from "@/lib/payloads/fields/spelling";
import { loadSchema } from "@/lib/tools/validation/load-schema";
import type { StoredTool } from "./types";

export const MAX_TOOLS = 1000;
const MAX_ISSUES = 20;
const SCHEMA_SPELLINGS = [
  "input_schema",
  "inputSchema",
  "parameters",
  "parametersJsonSchema",
  "parameters_json_schema",
];

const tool = z.object({
  name: z.string().max(MAX_ID_LENGTH).regex(/\S/, "Required"),
  version: z.string().max(MAX_ID_LENGTH).nullable(),
  description: z.string().max(MAX_TEXT_LENGTH).nullable(),
  risk: z.string().trim().toLowerCase().pipe(z.enum(LEVELS)).nullable(),
});
const registry = z.object({ tools: z.array(tool) });

function fieldsOf(entry: JsonObject) {
  const version = entry.get("version") ?? null;
  return {
    name: entry.get("name"),
    version: isNumber(version) ? version.digits : version,
    description: entry.get("description") ?? null,
    risk: entry.get("risk") ?? entry.get("risk_level") ?? entry.get("riskLevel") ?? null,
  };
}

/** MCP's annotations. They are the tool's own word, so they can raise its risk and never lower it. */
function hintsOf(entry: JsonObject | undefined, risk: Level | null): Pick<StoredTool, "risk" | "readOnlyHint"> {
  const annotations = entry?.get("annotations");
  const says = (hint: string) => isObject(annotations) && annotations.get(hint) === true;
  if (says("destructiveHint")) return { risk: highest([risk, "high"]), readOnlyHint: false };
  return { risk, readOnlyHint: says("readOnlyHint") || entry?.get("read_only_hint") === true };
}

const refuse = (issues: Issue[]) => refuseFields("invalid_request", "The request is not valid", issues);

function entriesOf(body: Json): JsonObject[] {
  const entries = isObject(body) ? body.get("tools") : undefined;
  if (!Array.isArray(entries)) throw refuse([{ pointer: "/tools", detail: "Must be a list of tools" }]);
  if (entries.length > MAX_TOOLS) throw refuse([{ pointer: "/tools", detail: `At most ${MAX_TOOLS} tools` }]);
  return entries.map((entry, index) => {
    // OpenAI's list has each tool one level down.
    const inner = isObject(entry) && !entry.has("name") && entry.get("function");
    if (isObject(entry)) return inner && isObject(inner) ? new Map([...entry, ...inner]) : entry;
    throw refuse([{ pointer: `/tools/${index}`, detail: "Must be an object with a name" }]);
  });
}

/** Reads the body of `PUT` or `POST /tools`. Other fields are passed over, so an MCP server's list can be sent as it is. */
export async function readTools(body: Json): Promise<{ tools: StoredTool[]; warnings: Issue[] }> {
  const entries = entriesOf(body);
  const { tools } = parseInput(registry, { tools: entries.map(fieldsOf) });

  const repeats = tools.flatMap(({ name }, index) => {
    const first = tools.findIndex((other) => other.name === name);
    return first < index ? [{ pointer: `/tools/${index}/name`, detail: `Already used by /tools/${first}` }] : [];
  });
  if (repeats.length) throw refuse(repeats.slice(0, MAX_ISSUES));

  const read: StoredTool[] = [];
  const warnings: Issue[] = [];
  for (const [index, { name, version, description, risk }] of tools.entries()) {
    const entry = entries[index];
    const fields = { name, version, description, ...hintsOf(entry, risk) };
    const spelling = SCHEMA_SPELLINGS.find((key) => (entry?.get(key) ?? null) !== null);
    const posted = spelling && entry?.get(spelling);
    if (posted === undefined) {
      read.push({ ...fields, inputSchema: null, schemaDigest: null });
      continue;
    }
    const schema = unquote(posted);
    const inputSchema = stringifyJson(schema);
    read.push({ ...fields, inputSchema, schemaDigest: digest(canonicalJson(schema)) });
    const [fault] = loadSchema(inputSchema).faults;
    if (fault) {
      const pointer = truncate(`/tools/${index}/${spelling}${fault.pointer}`, 200);
      warnings.push({ pointer, detail: `${fault.detail}. Calls of this tool go to a person, marked as unchecked` });
    }
    // Reading a large registry takes long, and other requests must not wait for it.
    await setImmediate();
  }
  return { tools: read, warnings };
}
