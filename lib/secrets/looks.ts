// What a value looks like, whatever it is called.

const SETTING = new Set(
  `true false yes no on off null nil none undefined empty blank unset auto default any all always never required optional
   enabled disabled ask prompt random generate keep reset same inherit include omit anonymous public private basic
   bearer digest oauth oauth2 ntlm kerberos token password trust iam sso saml ldap mtls latest production prod staging
   development expired invalid missing wrong incorrect valid unknown string str`.split(/\s+/),
);

/** A word that chooses a behaviour or reports a state. */
export const isSetting = (value: string): boolean => value.length <= 11 && SETTING.has(value.toLowerCase());

export const isPlainWord = (value: string): boolean => /^(?:[A-Z]?[a-z]{1,19}|[A-Z]{1,19})$/.test(value);

/** Such as `$TOKEN` or `{{ secrets.token }}`: it says which secret is used, and is not one. */
export const isVariable = (value: string): boolean =>
  /^(?:\$[A-Z_][A-Z_\d]*|\$\{\w+\}|%[A-Z_]+%|\$?\{\{[\w. ]+\}\})$/.test(value);

function share(text: string, kind: RegExp): number {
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
  /^[\w.]{2,100}\(.*\);?$/,
  // Several words, with what no passphrase has.
  /\s[-/~.$*]|--\s|^(?=.*\s).*[;|&<>=()/]/,
  /\b(?:select|insert|update|delete|drop|truncate|alter|grant|revoke|rm|sudo|curl|wget|kill|shutdown|reboot|git|kubectl)\s/i,
];

/** Whether a shell or a database would read more in it than one value. */
export const isCode = (value: string): boolean => CODE.some((pattern) => pattern.test(value));
