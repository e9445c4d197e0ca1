import { isDeepStrictEqual } from "node:util";
import { copyArguments } from "../arguments.js";
import { isRecord, RawJson } from "../json.js";

// A tool's own schema stands between the approved arguments and the tool. It may add defaults and transform values,
// but it must not drop one: a union that picks its first branch can turn "delete these rows" into "delete all".

/** The tool's own parser. It throws on arguments that it refuses. */
export type Parser = (args: object) => unknown;

type Path = string[];

const REFUSED = Symbol("refused");

const isContainer = (value: unknown): value is Record<string, unknown> => isRecord(value) || Array.isArray(value);
const memberOf = (value: unknown, key: string) =>
  isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined;
const pointerOf = (path: Path) => `/${path.join("/")}`;

interface Change {
  path: Path;
  /** Items of a list that changed in the same way have the same kind, and one of them speaks for all. */
  kind: string;
  written: unknown;
  parsed: unknown;
}

/** Each value that did not come through the parser as it was written, outermost first. */
function* changes(written: unknown, parsed: unknown, path: Path = [], kind = ""): Generator<Change> {
  const isKept = isContainer(written) ? isContainer(parsed) : isDeepStrictEqual(written, parsed);
  if (!isKept && path.length > 0) yield { path, kind: `${kind}:${typeof parsed}`, written, parsed };
  if (!isContainer(written)) return;
  for (const [key, item] of Object.entries(written)) {
    yield* changes(item, memberOf(parsed, key), [...path, key], `${kind}/${Array.isArray(written) ? "" : key}`);
  }
}

/** The arguments with a value of another type at the path. */
function spoiled(value: unknown, [key, ...rest]: Path): unknown {
  if (key === undefined) return Array.isArray(value) ? "?" : ["?"];
  const item = spoiled(memberOf(value, key), rest);
  return Array.isArray(value) ? value.with(Number(key), item) : { ...(value as object), [key]: item };
}

/** Passes over what differs between two readings of the same arguments, such as a default that is a new id. */
function isAlike(before: unknown, probe: unknown, after: unknown): boolean {
  if (probe === REFUSED) return false;
  if (isDeepStrictEqual(before, after)) return isDeepStrictEqual(before, probe);
  if (!isContainer(before)) return true;
  return Object.entries(before).every(([key, item]) => isAlike(item, memberOf(probe, key), memberOf(after, key)));
}

/**
 * Says what the parser loses of the arguments, if anything, and throws if it refuses them.
 * A value that was transformed or renamed still matters to the result. One that was stripped, or replaced by a
 * fallback, does not: nonsense in its place gives the same result.
 */
export async function lossIn(args: object, parser: Parser): Promise<string | undefined> {
  // Parsers get copies, since one may change its input in place.
  const parse = async (value: unknown) => parser(copyArguments(value as object));
  const parsed = await parse(args);
  const tried = new Set<string>();
  for (const change of changes(args, parsed)) {
    const isLong = typeof change.written === "bigint" || change.written instanceof RawJson;
    if (isLong && typeof change.parsed === "number") return `Its schema would round ${pointerOf(change.path)}.`;
    if (tried.has(change.kind)) continue;
    tried.add(change.kind);
    const probe = await parse(spoiled(args, change.path)).catch(() => REFUSED);
    if (probe !== REFUSED && isAlike(parsed, probe, await parse(args))) {
      return `Its schema would ignore the value of ${pointerOf(change.path)}.`;
    }
  }
  return undefined;
}
