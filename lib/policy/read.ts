import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type YAMLError } from "yaml";
import type { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { decodeText } from "@/lib/base/input/decode-text";
import { plainMessage } from "@/lib/base/input/plain-message";
import { toPointer } from "@/lib/base/json/pointer";
import { checkPolicy, type Fault, type Path } from "./check";
import { policySchema } from "./schema";
import type { PolicyDocument, PolicyIssue } from "./types";

const MAX_POLICY_BYTES = 1024 * 1024;
const LISTED_ISSUES = 20;

export interface ReadPolicy {
  source: string;
  document: PolicyDocument;
  locate(fault: Fault): PolicyIssue;
}

const fieldOf = (pointer: string) =>
  pointer
    .slice(1)
    .replace(/\/(\d+)(?=\/|$)/g, "[$1]")
    .replaceAll("/", ".");

export const describeIssue = ({ line, pointer, detail }: PolicyIssue): string =>
  `line ${line}${pointer ? `, ${fieldOf(pointer)}` : ""}: ${detail}`;

export function refusePolicy(issues: PolicyIssue[]): Refusal {
  const errors = issues.toSorted((a, b) => a.line - b.line).slice(0, LISTED_ISSUES);
  const more = issues.length > errors.length ? [`and ${issues.length - errors.length} more`] : [];
  return new Refusal(
    "invalid_policy",
    ["The policy is not valid:", ...errors.map(describeIssue), ...more].join("\n  "),
    {
      errors,
    },
  );
}

function decode(content: string | Uint8Array): string {
  if (Buffer.byteLength(content) > MAX_POLICY_BYTES) throw new Refusal("too_large", "A policy may be at most 1 MiB.");
  const text = typeof content === "string" ? content : decodeText(content, "The policy", "invalid_policy");
  if (!text.includes("\0")) return text;
  const detail = "There is a zero byte, as in UTF-16 without a byte-order mark. Save the file as UTF-8";
  throw refusePolicy([{ line: text.slice(0, text.indexOf("\0")).split("\n").length, pointer: "", detail }]);
}

/** Where the field at `path` is written, or else the nearest thing that holds it. */
function offsetOf(yaml: Document, path: Path): number {
  let node: unknown = yaml.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const place = isSeq(node) ? node.items[Number(key)] : pair?.key;
    if (!isNode(place)) break;
    offset = place.range?.[0] ?? offset;
    node = pair ? pair.value : place;
  }
  return offset;
}

const QUOTE_IT = "Put the value in quotes, since YAML gives its first character a meaning";

/** YAML drops a tag that it does not know, which would turn `!args.safe || x` into `|| x`. */
function syntaxFaults(yaml: Document): [offset: number, detail: string][] {
  const explain = ({ code, message }: YAMLError) =>
    /ALIAS|TAG_RESOLVE|BAD_SCALAR_START/.test(code) ? QUOTE_IT : message;
  const faults = [...yaml.errors, ...yaml.warnings].map((error): [number, string] => [error.pos[0], explain(error)]);
  if (faults.length) return faults;
  const anchors = new Set<string>();
  visit(yaml, {
    Alias(_, alias) {
      if (!anchors.has(alias.source)) faults.push([alias.range?.[0] ?? 0, QUOTE_IT]);
    },
    Value(_, node) {
      if (node.anchor) anchors.add(node.anchor);
      if (node.tag === "!") faults.push([node.range?.[0] ?? 0, QUOTE_IT]);
    },
  });
  return faults;
}

/** What pasting brings along. The parser's own message for these points elsewhere, or at something that cannot be seen. */
const STRAYS: [RegExp, string][] = [
  [/^```/m, "Remove the Markdown fence around the policy"],
  [/^[ \t]*\/\//m, "A comment starts with #"],
  [/^[ -]*\u00a0|:\u00a0/m, "Replace the no-break space with an ordinary one"],
];

const strayFaults = (source: string) =>
  STRAYS.flatMap(([pattern, detail]): [number, string][] => {
    const offset = source.search(pattern);
    return offset < 0 ? [] : [[offset, detail]];
  });

function shapeFaults(issue: z.core.$ZodIssue): Fault[] {
  const path = issue.path as Path;
  if (issue.code !== "unrecognized_keys") return [{ path, detail: issue.message }];
  return issue.keys.map((key) => ({
    path: [...path, key],
    detail: STRAYS.find(([pattern]) => pattern.test(key))?.[1] ?? "Unknown field. Check its spelling and indentation",
  }));
}

/** Reads YAML or JSON. Every fault is refused with its line and field: a policy is never applied in part. */
export function readPolicy(content: string | Uint8Array): ReadPolicy {
  const source = decode(content)
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const lineAt = (offset: number) => Math.max(1, lineCounter.linePos(offset).line);
  const unreadable = (faults: [number, string][]) =>
    refusePolicy(faults.map(([offset, detail]) => ({ line: lineAt(offset), pointer: "", detail })));

  const yaml = parseDocument(source, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const syntax = syntaxFaults(yaml);
  if (syntax.length) throw unreadable([...strayFaults(source), ...syntax]);
  let plain: unknown;
  try {
    plain = yaml.toJS();
  } catch (error) {
    throw unreadable([[0, (error as Error).message]]);
  }

  const locate = ({ path, detail }: Fault) => ({
    line: lineAt(offsetOf(yaml, path)),
    pointer: toPointer(path),
    detail,
  });
  const shaped = policySchema.safeParse(plain, { error: plainMessage });
  const faults = shaped.success ? checkPolicy(shaped.data) : shaped.error.issues.flatMap(shapeFaults);
  if (!shaped.success || faults.length) throw refusePolicy(faults.slice(0, 10 * LISTED_ISSUES).map(locate));
  return { source, document: shaped.data, locate };
}
