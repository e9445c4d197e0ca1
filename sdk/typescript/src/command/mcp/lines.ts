import type { Readable } from "node:stream";
import { createScanner } from "jsonc-parser";
import { isRecord, parseExact, stringifyExact } from "../../json.js";

export type Message = Record<string, unknown>;

export const paramsOf = ({ params }: Message): Message => (isRecord(params) ? params : {});

/** Splits at line feeds alone. `readline` also splits at characters that JSON strings may hold. */
export function onLines(stream: Readable, handle: (line: string) => void): void {
  let rest = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) handle(line);
  });
}

export function parseLine(line: string): unknown {
  try {
    return parseExact(line);
  } catch {
    return undefined;
  }
}

/** Leaves out of a list of tools any that is nested too deeply to be written again, so that it cannot hold up the others. */
export function withUsableTools(reply: Message): Message {
  const { result } = reply;
  if (!isRecord(result) || !Array.isArray(result.tools)) return reply;
  const tools = result.tools.filter((tool: unknown) => {
    if (!isRecord(tool)) return false;
    try {
      return Boolean(stringifyExact({ result: { tools: [tool] } }));
    } catch {
      console.error(`holdshort-agent: ${tool.name} is left out, since its schema is nested too deeply.`);
      return false;
    }
  });
  return { ...reply, result: { ...result, tools } };
}

/** Replaces a bare word or number, and leaves the same letters alone inside a string. */
function replaceToken(text: string, token: string, replacement: string): string {
  if (!text.includes(token)) return text;
  const scanner = createScanner(text);
  let replaced = "";
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const found = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    replaced += found === token ? replacement : found;
  }
  return replaced;
}

/** Valid JSON, which JavaScript and Python both read as infinity. */
const INFINITY = "1e999";

/** Python writes `Infinity` and `NaN`, which are not JSON. A reply that cannot be read would be awaited for ever. */
export const asJson = (line: string): string => replaceToken(replaceToken(line, "Infinity", INFINITY), "NaN", "null");

/** For a list of tools, which the official client refuses whole if one schema holds an infinite number. */
export const withFiniteNumbers = (line: string): string => replaceToken(line, INFINITY, String(Number.MAX_VALUE));
