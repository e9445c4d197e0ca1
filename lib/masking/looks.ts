// What a value looks like, whatever it is called.

const SETTING = new Set(
  `true false yes no on off null nil none undefined empty blank unset auto default any all always never required optional
   enabled disabled revoked ask prompt random generate keep reset same inherit include omit anonymous public private basic
   bearer digest oauth oauth2 ntlm kerberos token password trust iam sso saml ldap mtls latest production prod staging
   development expired invalid missing wrong incorrect valid unknown string str`.split(/\s+/),
);

/** A word that chooses a behaviour or reports a state. */
export const isSetting = (value: string): boolean => value.length <= 11 && SETTING.has(value.toLowerCase());

export const isPlainWord = (value: string): boolean => /^(?:[A-Z]?[a-z]{1,19}|[A-Z]{1,19})$/.test(value);

/** Such as `$TOKEN` or `{{ secrets.token }}`: it says which secret is used, and is not one. */
export const isVariable = (value: string): boolean =>
  /^(?:\$[A-Z_][A-Z_\d]*|\$\{\w+\}|%[A-Z_]+%|\$?\{\{[\w. ]+\}\})$/.test(value);

export function share(text: string, kind: RegExp): number {
  return (text.length - text.replace(kind, "").length) / text.length;
}

/** Capitals and small letters, mixed as chance would mix them, and as words in a name or a path do not. */
export const isRandom = (text: string): boolean =>
  text.length >= 20 && share(text, /[A-Z]/g) >= 0.22 && share(text, /[a-z]/g) >= 0.15 && share(text, /[/_-]/g) <= 0.16;

/** Tells `hunter2` and `9f8a7b6c` from `ETH`, `required` and `prod-db-1`. */
export function looksGenerated(value: string): boolean {
  if (/^[A-Z\d]{1,11}$/.test(value)) return false;
  const isMixed = (part: string) => part.length >= 6 && /[a-z]/i.test(part) && /[^a-z]/i.test(part);
  return value.split(/[-_./:]/).some((part) => isMixed(part) || part.length >= 20) || isRandom(value);
}

/** Up to three words in one, as in `wstETH`, and perhaps a number or a date after them. */
const NAME_PART =
  /^(?:[A-Z]{0,15}[a-z]{0,15}(?:[A-Z]{1,5}[a-z]{0,15}){0,2}|[a-z]{3,15}\d[a-z]{3,15})(?:\d{0,5}|20\d{6})$/;

/** Made of words and small numbers, as `prod/postgres15/master` is and `9f8a7b6c` is not. */
export const readsAsName = (value: string): boolean =>
  !isRandom(value) &&
  value.split(/[-_./:+=~\\]/).every((part) => part.length <= 3 || (part.length < 20 && NAME_PART.test(part)));

/** The public id of a coin on Solana, Tron or Sui, of an object at Stripe, or of a key at AWS. */
export const isPublicId = (value: string): boolean =>
  /^(?:[1-9A-HJ-NP-Za-km-z]{43,44}|T[1-9A-HJ-NP-Za-km-z]{33}|0x[\da-f]{1,64}::[\w:]+|(?:pi|pm|ch|cus|acct|iauth)_[A-Za-z\d]+|A[KS]IA[A-Z\d]{16})$/.test(
    value,
  );

/** A path, a URL, an email or a wallet address, or a reference into a store of secrets. */
export const isAddress = (value: string): boolean =>
  /^(?:[a-z][a-z\d+.-]{1,20}:\/\/|(?:arn|urn|vault|env|file|ssm|op):|(?:alias|projects)\/|0x[\da-fA-F]{40}$|[A-Z]:\\)/.test(
    value,
  ) ||
  /^[\w.+-]{1,64}@[a-z\d.-]{1,200}\.[a-z]{2,20}$/.test(value) ||
  value.includes("../") ||
  (/^[.~]?\/(?:[a-z]+\/|[\w./ -]*$)/.test(value) && !isRandom(value) && !/^\/[A-Za-z\d+/]{39}$/.test(value));

const CODE = [
  /\p{C}|\$[({]|`.*`|[<>] ?[/~(]/u,
  // A second command.
  /[;|&](?:[a-z]{2,20}(?:$|[\s;|&<>]|\$[A-Z])|\.?\/[a-z])/,
  // A quote that ends a string, with more of the statement after it.
  /['"](?:[;),]|--|\/\*|\|\||#$|=['"]|\s+[^a-z\s]|\s*(?:or|and|union)\b)|;--|--$/i,
  // More of a statement, after a value that needs no quotes.
  /\sWHERE\s|,[a-z_]{2,64}=/,
  /^[\w.]{2,100}\(.*\);?$/,
  // Several words, with what no passphrase has.
  /\s[-/~.$*]|--\s|^(?=.*\s).*[;|&<>=()/]/,
  /\b(?:select|insert|update|delete|drop|truncate|alter|grant|revoke|rm|sudo|curl|wget|kill|shutdown|reboot|git|kubectl)\s/i,
];

/** Whether a shell or a database would read more in it than one value. */
export const isCode = (value: string): boolean => CODE.some((pattern) => pattern.test(value));
