// The private keys that the person who decides does not see. A block that holds anything else is shown whole.

import { KEY_BLOCK, spansOf } from "./key-formats";
import { isCode, isRandom, readsAsName, share } from "./looks";
import type { Span } from "./types";

const KEY_BODY =
  /(?:(?:\s|\\{1,2}[nr]){1,40}(?:Proc-Type: 4,ENCRYPTED|DEK-Info: [\w-]{1,30},[\dA-F]{1,64}|(?:Version|Comment): [\w .:/]{1,100}))*((?:[A-Za-z\d+/=\s]|\\{1,2}[nr]){1,16384})-----END /dy;
const KEY_LINE = /\\{1,2}[nr]|([A-Za-z\d+/=]+)/dg;
const SHORTEST_KEY_LINE = 32;

/** DER, and OpenSSH's own format. An encrypted key begins with nothing in particular. */
const KEY_START = /^(?:0[\x2e-\x83]|openssh-key-v1)/;

/** A path is base64 too. Chance makes less than half of a line small letters and slashes. */
const readsAsPath = (line: string): boolean => share(line, /[a-z/]/g) > 0.75 || readsAsName(line);

/** The body of a private key is long lines of base64, then a shorter one. */
function keyInBody(body: string): Span | undefined {
  const spans = spansOf(KEY_LINE, body);
  // PGP ends with a checksum.
  if (body.charAt(spans.at(-1)?.[0] ?? 0) === "=") spans.pop();
  const lines = spans.map((span) => body.slice(...span));
  const data = lines.join("");
  if (data.length < SHORTEST_KEY_LINE || !/^[A-Za-z\d+/]+={0,2}$/.test(data)) return undefined;
  if (lines.slice(0, -1).some((line) => line.length < SHORTEST_KEY_LINE || readsAsPath(line))) return undefined;
  const decoded = Buffer.from(data, "base64").toString("latin1");
  if (!KEY_START.test(decoded) && !isRandom(data)) return undefined;
  if (/^[ -~\s]+$/.test(decoded) && isCode(decoded)) return undefined;
  // A last line that reads as a word or a path may be a command. If it is not, it gives away a few bytes.
  if (readsAsPath(lines.at(-1) ?? "")) spans.pop();
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && [first[0], last[1]];
}

export function findPrivateKeys(text: string): Span[] {
  return [...text.matchAll(KEY_BLOCK)].flatMap((block): Span[] => {
    KEY_BODY.lastIndex = block.index + block[0].length;
    const body = KEY_BODY.exec(text)?.indices?.[1];
    const key = body && keyInBody(text.slice(...body));
    return key ? [[body[0] + key[0], body[0] + key[1]]] : [];
  });
}
