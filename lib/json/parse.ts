import { printParseErrorCode, visit } from "jsonc-parser";
import { Refusal } from "@/lib/errors";
import { toPointer } from "./pointer";
import { isObject, type Json, type JsonObject } from "./value";

export const MAX_DEPTH = 100;

const SYNTAX_ERRORS: Record<string, string> = {
  InvalidSymbol: "unexpected text",
  PropertyNameExpected: "a field name in double quotes is expected",
  ValueExpected: "a value is expected",
  ColonExpected: "a colon is expected",
  CommaExpected: "a comma is expected",
  CloseBraceExpected: "a closing } is expected",
  CloseBracketExpected: "a closing ] is expected",
  EndOfFileExpected: "there is more text after the value",
  InvalidCommentToken: "JSON has no comments",
  UnexpectedEndOfString: "a string is not closed",
  UnexpectedEndOfNumber: "a number is cut off",
  InvalidUnicode: "a \\u escape needs four hex digits",
  InvalidEscapeCharacter: "a string has an unknown escape",
  InvalidCharacter: "a string has a control character that is not escaped",
};

export interface ParseOptions {
  /** Called with the pointer of each repeated key, whose last value is kept. Without it, a repeated key is refused. */
  onDuplicate?: (pointer: string) => void;
  /** For text that this program wrote itself, which may wrap a value that was at the limit. */
  maxDepth?: number;
}

/** Reads strict JSON without loss. Refuses with `invalid_json`, giving the position, or with `too_deep`. */
export function parseJson(text: string, { onDuplicate, maxDepth = MAX_DEPTH }: ParseOptions = {}): Json {
  const open: (JsonObject | Json[])[] = [];
  let root: Json = null;
  let key = "";

  const add = (value: Json) => {
    const parent = open.at(-1);
    if (!parent) root = value;
    else if (isObject(parent)) parent.set(key, value);
    else parent.push(value);
  };
  const begin = (container: JsonObject | Json[]) => {
    if (open.length >= maxDepth) throw new Refusal("too_deep", `The JSON is nested more than ${maxDepth} levels deep.`);
    add(container);
    open.push(container);
  };
  const refuse = (what: string, offset: number, line: number, column: number, pointer = ""): never => {
    const detail = `${what} at line ${line + 1}, column ${column + 1} (position ${offset})`;
    throw new Refusal("invalid_json", `Not valid JSON: ${detail}.`, { errors: [{ pointer, detail }] });
  };

  visit(
    text,
    {
      onObjectBegin: () => begin(new Map()),
      onArrayBegin: () => begin([]),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name, offset, _length, line, column, parentPath) {
        key = name;
        const parent = open.at(-1);
        if (!isObject(parent) || !parent.has(name)) return;
        const pointer = toPointer([...parentPath(), name]);
        if (onDuplicate) onDuplicate(pointer);
        else refuse("a key is repeated", offset, line, column, pointer);
      },
      onLiteralValue: (value: string | number | boolean | null, offset, length) =>
        add(typeof value === "number" ? { digits: text.slice(offset, offset + length) } : value),
      onError: (code, offset, _length, line, column) =>
        refuse(SYNTAX_ERRORS[printParseErrorCode(code)] ?? "unexpected text", offset, line, column),
    },
    { disallowComments: true },
  );
  return root;
}

/** Reads JSON text that came from `stringifyJson`. */
export const parseStored = (text: string): Json => parseJson(text, { maxDepth: 4 * MAX_DEPTH });
