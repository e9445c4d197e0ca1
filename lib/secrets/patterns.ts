// Secrets inside longer text, which may be a command. No span holds a character that a shell would act on, so a mask
// cannot cover a second command. Every search starts only at the head of a word or is bounded, which keeps it linear.

import { isSecretName, NAME_HINT } from "./names";

export type Span = [start: number, end: number];

const SHORTEST_TEXT = 6;
const HEAD = String.raw`(?:(?<![\w-])|(?<=\\[nrt]))`;
/** What a password in a URL may hold. Elsewhere it may also hold `/` and `#`. */
const INERT = String.raw`\w!%+.:=@^~\u00c0-\u024f\-`;

const KEY_FORMATS = [
  String.raw`hs_(?:agent|user)_[\w-]{16,4096}`,
  String.raw`sk-(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{16,4096}`,
  "sk-[A-Za-z0-9]{20,4096}",
  "[sr]k_(?:live|test)_[A-Za-z0-9]{10,4096}",
  "whsec_[A-Za-z0-9]{16,4096}",
  "gh[pousr]_[A-Za-z0-9]{20,4096}",
  String.raw`github_pat_\w{20,4096}`,
  String.raw`glpat-[\w-]{20,4096}`,
  "(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,4096}",
  "(?:AKIA|ASIA)[A-Z0-9]{16}",
  String.raw`AIza[\w-]{35}`,
  String.raw`ya29\.[\w-]{20,4096}`,
  "(?:npm|hf)_[A-Za-z0-9]{30,4096}",
  String.raw`pypi-AgE[\w-]{30,4096}`,
  String.raw`SG\.[\w-]{16,4096}\.[\w-]{16,4096}`,
  String.raw`eyJ[\w-]{8,4096}\.[\w-]{2,4096}\.[\w-]*`,
];

/** The first group of each is the secret. */
const SHAPES = [
  `${HEAD}(${KEY_FORMATS.join("|")})`,
  String.raw`://[\w%+.@~-]{0,256}:(?=[^\s/?#"'\\]{1,256}@)([${INERT}]{1,256}(?=@)|[${INERT}]{1,256})`,
  String.raw`(?:^| )(?:-u|--user)[ =]["']?[\w%+.@-]{0,256}:(?!\d+\b)([${INERT}]+)`,
  `(?:IDENTIFIED BY|identified by|PASSWORD|password) '([${INERT}#]+)'`,
  String.raw`\bsshpass -p ?["']?([${INERT}#]{1,4096})`,
  String.raw`hooks\.slack\.com/services/\w{1,20}/\w{1,20}/(\w+)`,
].map((source) => new RegExp(source, "g"));

const BEARER = /\bbearer ([\w.~+/=-]+)/gi;
const ASSIGNMENT = new RegExp(
  String.raw`(?<![\w.-])(?=[\w.-]{0,80}?(?:${NAME_HINT}))([\w.-]{1,100})` +
    String.raw`(?:\\{0,3}["'])?( {0,8}(?:=>|[=:]) {0,8}| is | )(\\{0,3}["'])?((?:bearer|basic|token) )?`,
  "gi",
);
const WORD = new RegExp(`[${INERT}/#]{1,4096}`, "y");
const WORDS = new RegExp(`[${INERT}/#, ]{1,4096}`, "y");
/** Paths and addresses say where a command acts. */
const PLACE = /^[/~]|^\.\/|\.\.\/|:\/\//;
const HOST = /@[\w-]{1,63}[.:/]/;

/** The programs of MySQL and MariaDB, which take a password joined to `-p`. */
export const MYSQL_PROGRAM = "(?:mysql[a-z_]{0,20}|mariadb(?:-[a-z]{1,20})?)";
/** A match takes in the rest of its command, so no part of the text is read twice. */
const MYSQL_COMMAND = new RegExp(
  String.raw`(?:(?<![\w./-])|(?<=bin/|\\[nrt]))${MYSQL_PROGRAM} (?:\\\r?\n|[^;|&\n]){1,4096}`,
  "g",
);
/** A short number is a port, as in `docker run --name mysql -p3306:3306`. */
const JOINED_PASSWORD = new RegExp(String.raw`\s-p(?:\\{0,3}["'])?(?!\d{1,5}\b)([${INERT}/#]+)`);

const KEY_BLOCK = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_LINE =
  /(?:\s|\\{1,2}[nr]){1,40}(?:(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.-]{1,100}|([A-Za-z0-9+/=]+)(?=[\r\n"'\\-]| [A-Za-z0-9+/=-]{4}|$))/y;

/** Each search below needs one of these, and most texts have none. */
const ANY_SIGN = new RegExp(
  [NAME_HINT, MYSQL_PROGRAM, ...[...SHAPES, KEY_BLOCK].map(({ source }) => source)].join("|"),
  "i",
);

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Tells "password: hunter2" from "password: required". */
const looksGenerated = (word: string): boolean => word.length >= 20 || (word.length >= 6 && /[\d_-]/.test(word));

function isJsonDocument(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function findShapes(text: string, spans: Span[]): void {
  for (const shape of [...SHAPES, BEARER]) {
    for (let match = matchAt(shape, text, 0); match; match = shape.exec(text)) {
      const [whole, secret = ""] = match;
      if (shape === BEARER && (!looksGenerated(secret) || PLACE.test(secret))) continue;
      const start = match.index + whole.lastIndexOf(secret);
      spans.push([start, start + secret.length]);
    }
  }
}

function findAssignments(text: string, spans: Span[]): void {
  let isJson: boolean | undefined;
  for (let match = matchAt(ASSIGNMENT, text, 0); match; match = ASSIGNMENT.exec(text)) {
    const [whole, name = "", separator = "", quote, scheme] = match;
    const start = match.index + whole.length;
    // What follows a name that is no secret's may itself be one, as in "the key token: …".
    ASSIGNMENT.lastIndex = match.index + name.length;
    if (separator === " " && !name.startsWith("--")) continue;
    // Part of a URL or a resource name, such as arn:…:secret:billing.
    if (separator === ":" && /[:/]/.test(text.charAt(match.index - 1))) continue;
    // In a shell, the word after `NAME= ` is a command.
    if (/^= /.test(separator) && !quote) continue;
    if (!isSecretName(name)) continue;

    // Only in a whole JSON document is it certain that a quote opens a string, and that spaces belong to the value.
    if (quote === '"') isJson ??= isJsonDocument(text);
    const [run = ""] = matchAt(quote === '"' && isJson ? WORDS : WORD, text, start) ?? [];
    ASSIGNMENT.lastIndex = start + run.length;
    const host = run.search(HOST);
    const value = host < 0 ? run : run.slice(0, host);
    const isPlain = quote || scheme || separator === "=" || (separator === " " && !value.startsWith("-"));
    if (!value || PLACE.test(value) || /^(?:true|false|null|none)$/i.test(value)) continue;
    if (isPlain) spans.push([start, start + value.length]);
    else if (looksGenerated(value) && !/^[-=]/.test(value)) {
      // A full stop here ends the sentence.
      spans.push([start, start + value.length - (value.endsWith(".") ? 1 : 0)]);
    }
  }
}

function findMysqlPasswords(text: string, spans: Span[]): void {
  for (let command = matchAt(MYSQL_COMMAND, text, 0); command; command = MYSQL_COMMAND.exec(text)) {
    const flag = JOINED_PASSWORD.exec(command[0]);
    if (!flag?.[1] || PLACE.test(flag[1])) continue;
    const end = command.index + flag.index + flag[0].length;
    spans.push([end - flag[1].length, end]);
  }
}

/** Line by line, and only lines that look like base64 and unlike a command. */
function findPrivateKeys(text: string, spans: Span[]): void {
  for (let block = matchAt(KEY_BLOCK, text, 0); block; block = KEY_BLOCK.exec(text)) {
    for (let line = matchAt(KEY_LINE, text, KEY_BLOCK.lastIndex); line; line = KEY_LINE.exec(text)) {
      const [, data] = line;
      if (data === undefined) continue;
      if (!/[A-Z\d=]/.test(data)) break;
      spans.push([KEY_LINE.lastIndex - data.length, KEY_LINE.lastIndex]);
    }
  }
}

/** Where `text` holds secrets, in no order. Spans may overlap. */
export function findSecrets(text: string): Span[] {
  const spans: Span[] = [];
  if (text.length < SHORTEST_TEXT || !ANY_SIGN.test(text)) return spans;
  findShapes(text, spans);
  findAssignments(text, spans);
  findMysqlPasswords(text, spans);
  findPrivateKeys(text, spans);
  return spans;
}
