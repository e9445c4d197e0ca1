// The person who decides must see all that a call does. So a value is hidden only if it is surely a password or a key,
// and a mask in text covers only a known format. Whatever is in doubt is shown.

import { KEY, KEY_BLOCK, SLACK_WEBHOOK, spansOf } from "./key-formats";
import { isAddress, isCode, isPlainWord, isSetting, isVariable, looksGenerated } from "./looks";
import { hintOfName, namesSubject } from "./names";
import type { Aim, Hint, Place, Span } from "./types";

const LONGEST_PASSWORD = 200;
const LONGEST_KEY = 16_384;
const SHORTEST_TEXT = 12;

/** The parts of an object that stand for the object, as in `"password": {"old": …, "new": …}`. */
const SAME_THING = /^(?:value|key|old|new|current|plain|)$/i;
const CREDENTIAL_WORD = /code|phrase|word|key|pin|pass|secret|token|cred|auth|otp|seed|unlock|ssn|card/i;

const isSure = (hint: Hint): boolean => hint === "password" || hint === "pin" || hint === "key";

function hintAt({ name, namedBy, mark, within }: Place): Hint {
  if (mark === false) return "public";
  const hint = hintOfName(name);
  // A flag may take no value: in `dropdb --password shop`, the last word is the database.
  if (namedBy === "beside") return isSure(hint) ? "likely" : hint;
  if (isSure(hint)) return hint;
  // The agent writes the schema, so a mark counts only as far as the name and the value bear it out.
  if (mark && !namesSubject(name) && hint !== "possible") return CREDENTIAL_WORD.test(name) ? "password" : "likely";
  return SAME_THING.test(name) && (isSure(within) || within === "likely" || name === "") ? within : hint;
}

function hides(value: string, hint: Hint, isNumber: boolean): boolean {
  if (!isSure(hint) && hint !== "likely") return false;
  if (hint === "pin" || isNumber) return (hint === "pin" || hint === "password") && /^\d{3,12}$/.test(value);
  if (value.length > LONGEST_KEY || /^\d{1,2}$/.test(value)) return false;
  if (isSetting(value) || isVariable(value) || isAddress(value)) return false;
  if (hint === "password") return value.length <= LONGEST_PASSWORD && !isCode(value);
  if (/^(?:bearer|basic|token) [\w.~+/=-]+$/i.test(value)) return !value.endsWith("--");
  if (/\s/.test(value) || isCode(value)) return false;
  return hint === "key" || (looksGenerated(value) && !/[;&,]|=[^=]/.test(value));
}

function isJwt(token: string): boolean {
  try {
    return "alg" in JSON.parse(Buffer.from(token.slice(0, token.indexOf(".")), "base64url").toString());
  } catch {
    return false;
  }
}

/** A name or a host can be made to begin as a key does, as in `sk-test-customer-backups`. */
function findKeys(text: string): Span[] {
  return spansOf(KEY, text, (key, [start, end]) => {
    const isHost = /(?:\/\/|@)$/.test(text.slice(Math.max(0, start - 2), start)) && !/[:@]/.test(text.charAt(end));
    if (isHost || key.split(/[-_.]+/).every((part) => isPlainWord(part) && part.length < 16)) return false;
    return !key.startsWith("eyJ") || isJwt(key);
  });
}

const URL_PASSWORD = /:\/\/[\w%+.@~-]{0,256}:([\w!%+.:=@^~\u00c0-\u024f-]{1,256})@[\w[]/dg;
/** No shell reads a URL that is a whole value, so its password may hold more. */
const WHOLE_URL_PASSWORD = /^[a-z][a-z\d+]{1,20}:\/\/[\w%+.~-]{0,256}:([^\s/?#\\'"`]{1,256})@[\w.:/?=&-]{1,2000}$/dg;
const AUTHORIZATION = /\b(?:bearer|authorization["']?: ?["']?(?:basic|token)) ([\w.~+/=-]{8,16384})/dgi;
const COOKIES = /^[\w.-]+=[\w%.+/=-]*(?:; ?[\w.-]+(?:=[\w%.+/=-]*)?)*$/;
const COOKIE_VALUE = /=([\w%.+/=-]+)/dg;

const isToken = (word: string): boolean => looksGenerated(word) && !isAddress(word);

const KEY_BODY =
  /(?:(?:\s|\\{1,2}[nr]){1,40}(?:Proc-Type: 4,ENCRYPTED|DEK-Info: [\w-]{1,30},[\dA-F]{1,64}|(?:Version|Comment): [\w .:/]{1,100}))*((?:[A-Za-z\d+/=\s]|\\{1,2}[nr]){1,16384})-----END /dy;
const KEY_LINE = /\\{1,2}[nr]|([A-Za-z\d+/=]+)/dg;
const SHORTEST_KEY_LINE = 32;

/** The body of a private key is long lines of base64, then a shorter one. Any other block is shown whole. */
function keyInBody(body: string): Span | undefined {
  const spans = spansOf(KEY_LINE, body);
  // PGP ends with a checksum.
  if (body.charAt(spans.at(-1)?.[0] ?? 0) === "=") spans.pop();
  const lines = spans.map((span) => body.slice(...span));
  const data = lines.join("");
  if (data.length < SHORTEST_KEY_LINE || !/^[A-Za-z\d+/]+={0,2}$/.test(data)) return undefined;
  if (lines.slice(0, -1).some((line) => line.length < SHORTEST_KEY_LINE)) return undefined;
  if (lines.some((line) => /(?:^|\/)(?:s?bin|usr|etc|tmp|var|opt|home|dev|root)\//.test(line))) return undefined;
  const decoded = Buffer.from(data, "base64").toString("latin1");
  if (/^[ -~\s]+$/.test(decoded) && isCode(decoded)) return undefined;
  // A last line that reads as a word may be a command. If it is not, it gives away a few bytes.
  if (/^(?:[A-Z]?[a-z/]{1,19}\d?|[A-Z_]{1,19})=?$/.test(lines.at(-1) ?? "")) spans.pop();
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && [first[0], last[1]];
}

function findPrivateKeys(text: string): Span[] {
  return [...text.matchAll(KEY_BLOCK)].flatMap((block): Span[] => {
    KEY_BODY.lastIndex = block.index + block[0].length;
    const body = KEY_BODY.exec(text)?.indices?.[1];
    const key = body && keyInBody(text.slice(...body));
    return key ? [[body[0] + key[0], body[0] + key[1]]] : [];
  });
}

const NO_COMMENT = /-{2,}|((?:[^-]|-(?!-))+)/dg;

/** Two hyphens start a comment in SQL, so they stay in view even within a key. */
const aroundComments = (text: string, [start, end]: Span): Span[] =>
  spansOf(NO_COMMENT, text.slice(start, end)).map(([from, to]) => [start + from, start + to]);

const ANY_SIGN = /:\/\/|bearer|authorization|PRIVATE KEY|hooks\.slack/i;

function find(text: string, hint: Hint): Span[] {
  if (hint === "public" || text.length < SHORTEST_TEXT) return [];
  const isCookies = hint === "likely" && text.length <= LONGEST_KEY && COOKIES.test(text);
  if (!isCookies && !ANY_SIGN.test(text) && text.search(KEY) < 0) return [];
  return [
    isCookies ? spansOf(COOKIE_VALUE, text, isToken) : [],
    findKeys(text),
    findPrivateKeys(text),
    spansOf(SLACK_WEBHOOK, text),
    spansOf(URL_PASSWORD, text),
    spansOf(WHOLE_URL_PASSWORD, text, (password) => !isCode(password) && !/\$[A-Z_]{2}/.test(password)),
    spansOf(AUTHORIZATION, text, isToken),
  ].flatMap((spans) => spans.flatMap((span) => aroundComments(text, span)));
}

export const FOR_DECIDER: Aim = { hintAt, hides, find };
