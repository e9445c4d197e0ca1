import { isDeepStrictEqual } from "node:util";
import { copyArguments } from "../arguments.js";
import { isRecord } from "../json.js";
import type { ToolDescription } from "../registry.js";
import type { Attempt } from "../types.js";
import type { Parser } from "./parsing.js";
import { without } from "./schema.js";

// A tool's own validator has the last word. It may trim or coerce a value before it checks it, or match a pattern with
// flags, and JSON Schema can say none of that. So keywords that refuse what the validator accepts are left out.

const LIMITS = ["minLength", "maxLength", "format", "enum", "const"];
/** Tried in this order, so that as little as possible is left out. */
const SUSPECTS = [["pattern"], ["type"], LIMITS, ["pattern", "type", ...LIMITS]];
const ARGUMENTS = /^(\/pending_action)?\/arguments/;

/** By tool, and then by place in its schema as a JSON list, the keywords that are left out there. */
const disputes = new Map<string, Map<string, string[]>>();

const at = (value: unknown, path: string[]) => path.reduce<unknown>((part, key) => Object(part)[key], value);

/** The innermost part of the schema that is sure to describe the argument at this path. */
function placeOf(schema: unknown, path: string[], place: string[] = []): string[] {
  const [key, ...rest] = path;
  const { properties, items } = Object(at(schema, place));
  if (key === undefined) return place;
  if (isRecord(properties) && Object.hasOwn(properties, key))
    return placeOf(schema, rest, [...place, "properties", key]);
  return isRecord(items) ? placeOf(schema, rest, [...place, "items"]) : place;
}

function loosened(schema: unknown, disputed: Map<string, string[]>): object | undefined {
  const scopes = [...disputed].flatMap(([key, keywords]) => {
    const place: string[] = JSON.parse(key);
    const hasReference = JSON.stringify(at(schema, place))?.includes('"$ref"');
    return [place, ...(hasReference ? [["$defs"], ["definitions"]] : [])].map((scope) => ({ scope, keywords }));
  });
  return without(schema, (keyword, value, path) => {
    // These say how to show a value, and that it is a secret.
    if (["object", "array", "password"].includes(String(value)) && ["type", "format"].includes(keyword)) return false;
    return scopes.some(({ scope, keywords }) => keywords.includes(keyword) && scope.every((key, i) => path[i] === key));
  }) as object | undefined;
}

function* textsIn(value: unknown, path: string[] = []): Generator<[string[], string]> {
  if (typeof value === "string") yield [path, value];
  else if (isRecord(value) || Array.isArray(value))
    for (const [key, item] of Object.entries(value)) yield* textsIn(item, [...path, key]);
}

function isRefusedBy(pattern: string, text: string): boolean {
  try {
    return !new RegExp(pattern, "u").test(text);
  } catch {
    return false;
  }
}

/** The places whose patterns ignore case, found by giving the validator the call's own text in the other case. */
async function caselessPlaces(schema: unknown, args: object, parse: Parser): Promise<string[][]> {
  const places = new Map<string, string[]>();
  const tried = new Set<string>();
  for (const [path, text] of textsIn(args)) {
    const place = placeOf(schema, path);
    const part = Object(at(schema, place));
    const patterns = [part, ...(part.anyOf ?? [])].flatMap((each) => each.pattern ?? []);
    const other = [text.toLowerCase(), text.toUpperCase()].find(
      (each) => each !== text && patterns.length > 0 && patterns.every((pattern) => isRefusedBy(pattern, each)),
    );
    if (other === undefined || tried.has(String(place))) continue;
    tried.add(String(place));
    const probe = copyArguments(args);
    Object(at(probe, path.slice(0, -1)))[String(path.at(-1))] = other;
    try {
      await parse(probe);
      places.set(String(place), place);
    } catch {
      // The pattern means what it says.
    }
  }
  return [...places.values()];
}

/** Posts a call that the tool's own validator has accepted. What is left out stays out for this process's later calls. */
export async function overrulingSchema<Result>(
  { tool, args, parse }: { tool: ToolDescription; args: object; parse: Parser },
  post: (tool: ToolDescription) => Promise<Attempt<Result>>,
): Promise<Attempt<Result>> {
  const schema = tool.inputSchema;
  const disputed = disputes.get(tool.name) ?? new Map<string, string[]>();
  disputes.set(tool.name, disputed);
  for (const place of await caselessPlaces(schema, args, parse)) {
    if (!disputed.has(JSON.stringify(place))) disputed.set(JSON.stringify(place), ["pattern"]);
  }

  /** For each place that refused this call: what was left out before, and what has not been tried. */
  const trials = new Map<string, { before: string[]; untried: string[][] }>();
  for (;;) {
    const inputSchema = loosened(schema, disputed);
    const attempt = await post({ ...tool, inputSchema });
    if (attempt.ran || !attempt.issues) return attempt;
    const paths = attempt.issues.map(({ pointer }) => pointer.replace(ARGUMENTS, "").split("/").slice(1));
    const unescaped = paths.map((path) => path.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")));
    const places = new Set(unescaped.map((path) => JSON.stringify(placeOf(schema, path))));
    const tryNext = (place: string): boolean => {
      const trial = trials.get(place) ?? { before: disputed.get(place) ?? [], untried: [...SUSPECTS] };
      trials.set(place, trial);
      const keywords = trial.untried.shift();
      if (keywords) disputed.set(place, [...trial.before, ...keywords]);
      return keywords !== undefined;
    };
    // Leaving out keywords that the schema does not have is not worth a request.
    while (isDeepStrictEqual(loosened(schema, disputed), inputSchema)) {
      if ([...places].filter(tryNext).length > 0) continue;
      // Something else is wrong with the call.
      for (const [place, { before }] of trials) disputed.set(place, before);
      return attempt;
    }
  }
}
