// A name is judged by how it ends: `db_password` holds a password, and `password_policy` does not.

import { memoize } from "@/lib/memoize";

const SECRET_ENDING = new RegExp(
  `(?:${[
    "pass(?:word|wd|phrase|code)s?",
    "secrets?",
    "credentials?",
    "authorization",
    "cookies?",
    "token",
    "(?:access|api|auth|bearer|refresh|session)tokens",
    "(?:access|account|api|app|auth|encryption|license|master|private|secret|service|signing|ssh|subscription)keys?",
    "secretkeybase",
    "(?:admin|db|ftp|mail|mysql|redis|root|smtp|ssh|user)pass",
    "(?:recovery|seed)phrase",
  ].join("|")})$`,
);
/** Too short to tell from the end of another word, so they count only as whole words. */
const SECRET_WORD = /(?:^|[^a-zA-Z])(?:pwd|otp|totp|cvv|cvc|jwt|bearer)$|^(?:pin|auth)$/i;
const QUALIFIER = /(?:value|string|text|plain|raw|hash|base64|b64|hex|pem|json|header|confirm|confirmation|\d)$/;
const NOT_A_CREDENTIAL =
  /(?:page|paging|pagination|next|continuation|cursor|sync|idempotency|request|max|min|num|per|stop|eos|bos|pad)token$/;
const LONGEST_ENDING = 64;

/** Found in every secret name, so that a search through long text can pass over other words quickly. */
export const NAME_HINT = "pass|secret|credential|auth|cookie|token|key|phrase|pwd|otp|cv[vc]|jwt|bearer|pin";
const HINT = new RegExp(NAME_HINT, "i");

export const isSecretName = memoize((name): boolean => {
  const ending = name.slice(-LONGEST_ENDING);
  if (!HINT.test(ending)) return false;
  if (SECRET_WORD.test(ending.replace(/(?<=[a-z])(?=[A-Z])/g, "_"))) return true;
  let letters = ending.toLowerCase().replace(/[^a-z0-9]/g, "");
  while (QUALIFIER.test(letters)) letters = letters.replace(QUALIFIER, "");
  return SECRET_ENDING.test(letters) && !NOT_A_CREDENTIAL.test(letters);
});
