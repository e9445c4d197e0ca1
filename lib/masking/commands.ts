// Passwords that only the program gives away, as `-p` does after `docker login`.

import { spansOf } from "./key-formats";
import type { Span } from "./types";

/** One word as a shell reads it, with its quotes. */
export const WORD = String.raw`(?:'[^'\n]{0,1000}'|"(?:[^"\\\n]|\\.){0,1000}"|\\.|\S){1,4096}`;
/** As in `docker run --name mysql -p3306:3306`. */
const NOT_A_PORT = String.raw`(?![\d.]{1,15}:\d)`;

/** The programs, and what comes before the password among their arguments. */
const OPTIONS = [
  ["mysql[a-z_]{0,20}|mariadb(?:-[a-z]{1,20})?|7za?|rar|unrar", String.raw`\s-p${NOT_A_PORT}`],
  ["login|mongo[a-z]{0,10}|cqlsh|influx|rabbitmqadmin", String.raw`\s-p[ =]{0,8}(?![ -])`],
  ["sshpass", String.raw`^\w+ -p ?`],
  ["redis-cli|valkey-cli", String.raw`\s-a {1,8}`],
  ["sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_[ps]ub", String.raw`\s-P {0,8}`],
  ["ldap[a-z]{1,10}|security", String.raw`\s-w {1,8}`],
  ["ssh-keygen", String.raw`\s-N {1,8}`],
  ["kubectl create secret", String.raw`\s--from-literal[= ][\w.-]{1,100}=`],
  ["net user", String.raw`^net user \S{1,100} (?!/)`],
  ["openssl", String.raw`\s-[kK] {1,8}`],
  ["curl", String.raw`\s-b {1,8}`],
  ["gh secret set", String.raw`\s(?:-b|--body)[ =]{0,8}`],
  ["keyvault secret set|ssm put-parameter", String.raw`\s--value[ =]{1,8}`],
  [
    "(?:vault|bao) (?:login|operator unseal)",
    String.raw`^\w+ (?:login|operator unseal)(?: {1,8}-\S{1,200}){0,8} {1,8}(?!-)`,
  ],
  ["(?:vault|bao) kv (?:put|patch)|secrets set", String.raw`\s\w[\w.-]{0,100}=`],
  ["sqlplus|sqlldr|expdp|impdp|rman", String.raw`[\s="'][\w$#]{1,128}/(?!\s)`],
  ["[Cc]onvert[Tt]o-[Ss]ecure[Ss]tring", String.raw`^\S+(?: {1,8}-\w{1,20}){0,4} {1,8}(?!-)`],
  ["htpasswd", String.raw`^\w+ -[a-zA-Z]{0,5}b[a-zA-Z]{0,5} \S{1,200} \S{1,200} `],
];

/** The programs above whose password can come without any hyphen. */
export const TAKES_NO_OPTION = /net user|vault|bao|secrets set|sqlplus|sqlldr|expdp|impdp|rman/;

/** The name comes before the look at what precedes it, which lets the search skip along. */
const named = (programs: string): string =>
  String.raw`(?:${programs})(?= )(?<=(?:^|[^\w./-]|bin/|\\[nrt])(?:${programs}))`;

/** A match takes in the rest of its command, so no part of the text is read twice for one program. */
const PROGRAMS = OPTIONS.map(([programs = "", option]) => ({
  command: new RegExp(String.raw`${named(programs)}(?:\\\r?\n|'[^'\n]{0,200}'|"[^"\n]{0,200}"|[^;|&\n]){1,4096}`, "g"),
  password: new RegExp(`${option}(${WORD})`, "dg"),
}));
const ANY_PROGRAM = new RegExp(OPTIONS.map(([programs]) => programs).join("|"));

/** These need no program: `-uroot -psample`, and `-u name:password`. */
const AFTER_USER = [
  String.raw`-u\w{1,64} -p${NOT_A_PORT}(${WORD})`,
  String.raw`(?:-[uU]|--(?:proxy-)?user)[ =]?["'][\w+.@\\-]{0,256}[:%](?!\d{1,5}["'])([^"'\n]{1,256})`,
  String.raw`(?:-[uU]|--(?:proxy-)?user)[ =]?[\w+.@\\-]{0,256}[:%](?!\d{1,5}(?:\s|$))(${WORD})`,
].map((source) => new RegExp(String.raw`(?<!\S)${source}`, "dg"));

const READS_PASSWORD =
  /password-stdin|with-token|sudo -S|passwd|secret set|secrets? create|vault login|[Ss]ecure[Ss]tring/;
const PIPE = /\b(?:echo|printf) (?:-n )?([^|\n]*[^|\s]) ?(?:\|([^|\n]*))?/dg;

function findPiped(text: string): Span[] {
  return [...text.matchAll(PIPE)].flatMap((match): Span[] => {
    const span = match.indices?.[1];
    return span && READS_PASSWORD.test(match[2] ?? "") ? [[span[0], span[1]]] : [];
  });
}

function findAfterPrograms(text: string): Span[] {
  return PROGRAMS.flatMap(({ command, password }) =>
    [...text.matchAll(command)].flatMap(({ 0: line, index }) =>
      // A password without quotes may hold what ends a command.
      spansOf(password, line).map(([start, end]): Span => {
        const rest = end === line.length ? (/^\S*/.exec(text.slice(index + end, index + end + 200))?.[0] ?? "") : "";
        return [index + start, index + end + rest.length];
      }),
    ),
  );
}

export function findInCommands(text: string): Span[] {
  const piped = text.includes("|") && READS_PASSWORD.test(text) ? findPiped(text) : [];
  if (!text.includes("-") && !TAKES_NO_OPTION.test(text)) return piped;
  const afterUser = /-u/i.test(text) ? AFTER_USER.flatMap((pattern) => spansOf(pattern, text)) : [];
  return piped.concat(afterUser, ANY_PROGRAM.test(text) ? findAfterPrograms(text) : []);
}
