// The person who decides must see all that a call does. So a value is hidden only if it is surely a password or a key,
// and a mask in text covers only a known format. Whatever is in doubt is shown.

import { KEY, SLACK_WEBHOOK, spansOf } from "./key-formats";
import {
  isAddress,
  isCode,
  isPlainWord,
  isPublicId,
  isSetting,
  isVariable,
  looksGenerated,
  readsAsName,
} from "./looks";
import { hintOfName, namesSubject, wordsOf } from "./names";
import { findPrivateKeys } from "./private-keys";
import type { Aim, Hint, Place, Span } from "./types";

const LONGEST_PASSWORD = 200;
const LONGEST_KEY = 16_384;
const SHORTEST_TEXT = 12;

/** The parts of an object that stand for the object, as in `"password": {"old": …, "new": …}`. */
const SAME_THING = /^(?:value|key|old|new|current|plain|)$/i;
const TWO_MEANINGS = /^(?:pass|pwd|mnemonic)$/i;
/** These two are tried on a name's words, and bear out a posted mark. */
const CREDENTIAL = /(?:^|_)(?:phrase|ssn|(?:unlock|access|door|alarm|login|secret|recovery|backup)_(?:code|word)s?)$/;
const MAYBE_CREDENTIAL = /(?:^|_)(?:code|key|pass|secret|token|credential|auth|seed|card|card_number)s?$/;

const isSure = (hint: Hint): boolean => hint === "password" || hint === "pin" || hint === "key";

/** A schema that comes with the call can be made to fit it, so its mark counts only as far as the name bears it out. */
function hintOfMarked(name: string, isRegistered = false): Hint {
  const words = wordsOf(name);
  if (isRegistered || CREDENTIAL.test(words)) return "password";
  return MAYBE_CREDENTIAL.test(words) ? "doubtful" : "claimed";
}

function hintAt({ name, namedBy, mark, isRegistered, within }: Place): Hint {
  if (mark === false) return "public";
  const hint = hintOfName(name);
  // A flag may take no value: in `dropdb --password shop`, the last word is the database.
  if (namedBy === "beside") return isSure(hint) ? "likely" : hint;
  if (isSure(hint)) return TWO_MEANINGS.test(name) && !isRegistered ? "doubtful" : hint;
  if (mark && !namesSubject(name) && (isRegistered || hint !== "possible")) return hintOfMarked(name, isRegistered);
  return SAME_THING.test(name) && (isSure(within) || within === "likely" || name === "") ? within : hint;
}

const isToken = (word: string): boolean =>
  looksGenerated(word) && !readsAsName(word) && !isAddress(word) && !isPublicId(word);

/** Tells `hunter2` and a recovery phrase from `delete-originals` and `src/app2`. */
function isMoreThanWords(value: string): boolean {
  if (/\s/.test(value)) return /^[a-z]+(?: [a-z]+){11,}$/.test(value);
  return !/^\d{1,3}$/.test(value) && !(readsAsName(value) && (!/\d/.test(value) || value.includes("/")));
}

/** An id such as `i-0abc123def456` is written in one case, and without symbols. */
const isMoreThanId = (value: string): boolean => !/^(?:[a-z\d_.:/-]+|[A-Z\d_.:/-]+)$/.test(value);

function hides(value: string, hint: Hint, isNumber: boolean): boolean {
  if (!isSure(hint) && hint !== "likely" && hint !== "doubtful" && hint !== "claimed") return false;
  if (value.length > LONGEST_KEY || (hint === "doubtful" && !isMoreThanWords(value))) return false;
  const isPassword = hint === "password" || hint === "doubtful";
  if (hint === "pin" || isNumber) return (hint === "pin" || isPassword) && /^\d{3,12}$/.test(value);
  if (/^(?:\d{1,2}|[*%~."']{1,2})$/.test(value)) return false;
  if (isSetting(value) || isVariable(value) || isAddress(value)) return false;
  if (isPassword) return value.length <= LONGEST_PASSWORD && !isCode(value);
  const afterScheme = /^(?:bearer|basic|token) ([\w.~+/=-]+)$/i.exec(value)?.[1];
  if (afterScheme) return !isSetting(afterScheme) && !value.endsWith("--");
  if (/\s/.test(value) || isCode(value)) return false;
  if (hint === "key") return true;
  return isToken(value) && !/[;&,]|=[^=]/.test(value) && (hint === "likely" || isMoreThanId(value));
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
    const parts = key.split(/[-_.]+/);
    const isName = parts.length > 3 ? readsAsName(key) : parts.every((part) => isPlainWord(part) && part.length < 16);
    if (isHost || isName || isPublicId(key)) return false;
    return !key.startsWith("eyJ") || isJwt(key);
  });
}

const URL_PASSWORD = /:\/\/[\w%+.@~-]{0,256}:([\w!%+.:=@^~\u00c0-\u024f-]{1,256})@[\w[]/dg;
/** No shell reads a URL that is a whole value, so its password may hold more. */
const WHOLE_URL_PASSWORD = /^[a-z][a-z\d+]{1,20}:\/\/[\w%+.~-]{0,256}:([^\s/?#\\'"`]{1,256})@[\w.:/?=&-]{1,2000}$/dg;
const AUTHORIZATION = /\bauthorization["']?: ?["']?(?:bearer|basic|token) ([\w.~+/=-]{8,16384})/dgi;
const BEARER = /\bbearer ([\w.~+/=-]{8,16384})/dgi;
const COOKIES = /^[\w.-]+=[\w%.+/=-]*(?:; ?[\w.-]+(?:=[\w%.+/=-]*)?)*$/;
const COOKIE_VALUE = /=([\w%.+/=-]+)/dg;

const NO_COMMENT = /-{2,100000}|((?:[^-]|-(?!-)){1,100000})/dg;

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
    spansOf(WHOLE_URL_PASSWORD, text, (password) => !isCode(password) && !/\$[A-Z_]{2}|@.*,/.test(password)),
    spansOf(AUTHORIZATION, text, (word) => looksGenerated(word) && !isAddress(word)),
    spansOf(BEARER, text, isToken),
  ].flatMap((spans) => spans.flatMap((span) => aroundComments(text, span)));
}

export const FOR_DECIDER: Aim = { hintAt, hides, find };
