import { Refusal } from "@/lib/base/errors";

const SPACE = /[ \t\r\n]*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const NON_FINITE = /NaN|-?Infinity/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes
const PLAIN_CHARACTERS = /[^"\\\u0000-\u001f]*/y;
/** A bounded run, so that the engine's stack stays small however many escapes a string has. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above
const ESCAPED_CHARACTERS = /(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\u0000-\u001f]*){1,1000}/y;

/** Causes that say more than what was expected at the place. */
const STRAYS: [RegExp, string][] = [
  [/^\/[/*]/, "JSON has no comments"],
  [/^\0/, "there is a zero byte, as in UTF-16 without a byte-order mark; save it as UTF-8"],
  [/^(NaN|-?Infinity)/, "JSON has no NaN or Infinity"],
];

/** Takes the tokens of JSON text one by one, each in a time that its length bounds. */
export class Scanner {
  position = 0;

  constructor(private readonly text: string) {}

  /** The next character that is not white space, which is not taken. */
  peek(): string | undefined {
    if (this.text.charCodeAt(this.position) <= 0x20) this.skip(SPACE);
    return this.text[this.position];
  }

  take(token: string): boolean {
    const found = this.peek() === token[0] && this.text.startsWith(token, this.position);
    if (found) this.position += token.length;
    return found;
  }

  /** A number as it is written, if one comes next. */
  takeDigits(nonFinite: boolean): string | undefined {
    const start = this.position;
    if (this.skip(NUMBER) || (nonFinite && this.skip(NON_FINITE))) return this.text.slice(start, this.position);
  }

  /** The string whose opening quote comes next. */
  takeString(): string {
    const start = this.position++;
    this.skip(PLAIN_CHARACTERS);
    if (this.text[this.position] === '"') return this.text.slice(start + 1, this.position++);
    while (this.skip(ESCAPED_CHARACTERS));
    const stop = this.text[this.position];
    if (stop === '"') return JSON.parse(this.text.slice(start, ++this.position));
    if (stop === undefined || stop === "\n" || stop === "\r") throw this.refusal("a string is not closed", start);
    if (stop !== "\\") throw this.refusal("a string has a control character that is not escaped");
    const unicode = this.text[this.position + 1] === "u";
    throw this.refusal(unicode ? "a \\u escape needs four hex digits" : "a string has an unknown escape");
  }

  unexpected(cause: string): Refusal {
    const ahead = this.text.slice(this.position, this.position + 10);
    return this.refusal(STRAYS.find(([pattern]) => pattern.test(ahead))?.[1] ?? cause);
  }

  refusal(cause: string, position = this.position, pointer = ""): Refusal {
    let [line, lineStart] = [1, 0];
    for (let at = 0; at < position; at++) {
      const ends = this.text[at] === "\n" || (this.text[at] === "\r" && this.text[at + 1] !== "\n");
      if (!ends) continue;
      line++;
      lineStart = at + 1;
    }
    const detail = `${cause} at line ${line}, column ${position - lineStart + 1} (position ${position})`;
    return new Refusal("invalid_json", `Not valid JSON: ${detail}.`, { errors: [{ pointer, detail }] });
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.position;
    const found = pattern.test(this.text);
    if (found) this.position = pattern.lastIndex;
    return found;
  }
}
