// A name is judged by how it ends: `db_password` holds a password, and `password_policy` does not.

import { memoize } from "@/lib/base/memoize";
import type { Hint } from "./types";

const LONGEST_NAME = 64;
const LONGEST_MENTION = 1000;
const QUALIFIER =
  /_?(?:value|string|str|text|plain|raw|hash|base64|b64|hex|pem|json|header|data|confirm|confirmation|again|old|new|prod|production|live|staging|dev|test|\d+)$/;

/** The first that matches decides. Each is tried on the name in lower case, with `_` between its words. */
const ENDINGS: [RegExp, Hint][] = [
  [/(?:page|paging|pagination|next|continuation|cursor|sync|idempotency|request)_?token$/, "id"],
  [/(?:max|min|num|per|stop|eos|bos|pad)_?token$|boarding_pass$|^(?:first|second|multi|single|render)_pass$/, "none"],
  [
    /(?:^|_)(?:idempotency|dedupe|public|pub|publishable|primary|foreign|unique|partition|sort|range|cache|object|s3|file|project|issue|routing|group|lookup|tag|parameter|hot|short)_?keys?$/,
    "id",
  ],
  [
    /(?:^|_)(?:from|to|in|out|src|dst|source|target|destination|base|quote|buy|sell|input|output|fee|gas|reward|collateral|payment|card|device|push)_?token$|token_(?:in|out)$/,
    "possible",
  ],
  [/pass_?(?:wor[dt]|wd|phrase|code)s?$|(?:^|_)(?:pwd|pw|pass|mnemonic)$|(?:recovery|seed)_?phrase$/, "password"],
  [/(?:admin|db|ftp|mail|mysql|redis|root|smtp|ssh|user|require|store|key)pass$/, "password"],
  [/(?:^|_)(?:pin|otp|totp|cvv|cvc)(?:_?code)?$|(?:^|_)(?:mfa|2fa|security|verification)_?code$/, "pin"],
  // A list of keys is as often a list of their names.
  [/api_?keys$/, "likely"],
  [/(?:api|private|secret|secret_?access)_?keys?$|secret_?key_?base$|(?:^|_)(?:jwt|bearer)$/, "key"],
  [/(?:access|api|auth|bearer|refresh|session)_?tokens?$|(?:api|app|client|signing|webhook)_?secret$/, "key"],
  [/(?:secrets?|credentials?|authorization|cookies?|token)$|(?:^|_)(?:auth|creds|pat|psk)$/, "likely"],
  [/(?:access|account|app|auth|encryption|license|master|service|signing|ssh|subscription)_?keys?$/, "likely"],
  [/._key$|(?:^|_)(?:recovery|backup|access|auth|authorization)_?codes?$|sess(?:ion)?id$/, "possible"],
  [/(?:^|_)(?:keys?|sig|signature|hmac|salt|code|session|sid|dsn)$/, "faint"],
  [/(?:^|_)(?:ids?|uuid|sha|digest|checksum|etag|cursor|hash)$/, "id"],
];
/** A name that asks for something to be done about a secret holds a setting or a target, and seldom the secret. */
const INSTRUCTION =
  /^(?:use|ask|require|reset|change|revoke|delete|remove|rotate|expire|skip|allow|has|is|force|show|disable|enable)_/;

/** Found in every name that hints at a secret, so that a search through long text can pass over other words quickly. */
export const NAME_HINT =
  "pass|secret|cred|auth|cookie|token|key|phrase|mnemonic|pw|otp|cv[vc]|jwt|bearer|pin|pat\\b|psk|sig|hmac|salt|code|sess|sid\\b|dsn";

export const wordsOf = (name: string): string =>
  name
    .slice(-LONGEST_NAME)
    .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^_|_$/g, "");

const hintOfWords = (words: string): Hint => ENDINGS.find(([ending]) => ending.test(words))?.[1] ?? "none";

const ANY_HINT = new RegExp(`${NAME_HINT}|ids?$|sha|digest|checksum|etag|cursor|hash|pat$`, "i");

export const hintOfName = memoize((name): Hint => {
  if (!ANY_HINT.test(name.slice(-LONGEST_NAME))) return "none";
  const words = wordsOf(name);
  if (words.startsWith("no_")) return "none";
  let stem = words;
  while (QUALIFIER.test(stem)) stem = stem.replace(QUALIFIER, "");
  const hint = hintOfWords(stem);
  if (hint === "none") return hintOfWords(words);
  if (namesSecret(hint) && INSTRUCTION.test(words)) return "possible";
  // In the environment, a variable such as STRIPE_KEY is nearly always one.
  return hint === "possible" && /^[A-Z\d_]+_KEY$/.test(name) ? "likely" : hint;
});

/** True where the name alone is reason enough to suspect a secret. */
export const namesSecret = (hint: Hint): boolean =>
  hint === "password" || hint === "pin" || hint === "key" || hint === "likely" || hint === "possible";

/** The hint of the first secret that a few words mention, such as a question or a selector. */
export function hintInWords(text: string): Hint | undefined {
  const words = text.slice(0, LONGEST_MENTION).match(/[a-z\d]+/gi) ?? [];
  return words.map((word, index) => hintOfName(`${words[index - 1] ?? ""}_${word}`)).find(namesSecret);
}

const SUBJECT =
  /(?:^|_)(?:to|from|cc|bcc|ids?|name|amount|price|total|quantity|count|limit|payee|payer|recipient|beneficiary|customer|user|owner|role|scope|account|iban|address|wallet|email|target|destination|source|host|server|cluster|url|uri|endpoint|path|file|dir|directory|bucket|table|database|db|branch|ref|env|environment|region|command|cmd|script|query|sql|statement|action|method|mode|args|arguments|(?:country|currency|bank|sort|product|discount|status)_code)s?$|^keys?$/;

/** True for a name that says what a call does, or to what. */
export const namesSubject = memoize((name) => SUBJECT.test(wordsOf(name)));
