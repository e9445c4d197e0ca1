import { toPointer } from "@/lib/json/pointer";
import { isNumber, isObject, type Json, type JsonObject } from "@/lib/json/value";
import { echoFinder, MAX_KNOWN_SECRETS, SHORTEST_ECHO } from "./echoes";
import { isSecretName } from "./names";
import { findSecrets, MYSQL_PROGRAM, type Span } from "./patterns";
import type { Guide } from "./schema-guide";
import { type Findings, MASK } from "./types";

const MAX_PATHS = 1000;
const MAX_PATH_CHARACTERS = 100_000;
const MAX_POSITIONS = 6;
const PAIR_NAME = /^(?:name|key|header|field|variable|parameter_?(?:key|name))$/i;
const PAIR_VALUE = /^(?:values?|parameter_?value)$/i;

function namesSecret(pair: JsonObject): boolean {
  for (const [key, name] of pair)
    if (typeof name === "string" && PAIR_NAME.test(key) && isSecretName(name)) return true;
  return false;
}

/** `PWD` is also the shell's working directory. */
const isDirectory = (key: string, value: Json): boolean =>
  typeof value === "string" && value.startsWith("/") && /^pwd$/i.test(key);

/** The second of `["--password", "hunter2"]`, if it is one plain word. */
const followsSecretFlag = (flag: Json | undefined, item: Json): boolean =>
  typeof flag === "string" &&
  typeof item === "string" &&
  /^--[\w-]{1,100}$/.test(flag) &&
  isSecretName(flag) &&
  /^\w[\w!%+.=@^~-]*$/.test(item);

const MYSQL_ALONE = new RegExp(`^(?:[\\w./-]{0,100}bin/)?${MYSQL_PROGRAM}$`);

/** The second of `["mysql", "-phunter2"]`, if it is one plain word. */
const isMysqlPassword = (program: Json | undefined, item: Json): boolean =>
  typeof item === "string" &&
  /^-p[\w!%+.=@^~-]+$/.test(item) &&
  typeof program === "string" &&
  MYSQL_ALONE.test(program);

/** One walk over one value. Whatever holds no secret comes back as the same object. */
export class Masker {
  private readonly path: (string | number)[] = [];
  private readonly paths: string[] = [];
  private pathCharacters = 0;
  private readonly secrets = new Set<string>();
  private readonly findEchoes: (text: string) => Span[];

  constructor(known: string[] = []) {
    this.findEchoes = echoFinder(known);
  }

  get findings(): Findings {
    return { paths: this.paths, secrets: [...this.secrets] };
  }

  /** `secret` hides every string and number within. */
  value(value: Json, secret = false, guide?: Guide): Json {
    const hidden = secret || guide?.secret === true;
    if (isObject(value)) {
      const isPair = namesSecret(value);
      return this.fields(value, (item, key) =>
        this.field(key, item, hidden || (isPair && PAIR_VALUE.test(key)), guide?.member(key)),
      );
    }
    if (Array.isArray(value)) {
      return this.items(value, (item, index) => {
        const isPassword = followsSecretFlag(value[index - 1], item) || isMysqlPassword(value[0], item);
        return this.value(item, hidden || isPassword, guide?.member(index));
      });
    }
    if (typeof value === "string") return hidden && value ? this.hide(value) : this.text(value);
    return hidden && isNumber(value) ? this.hide(value.digits) : value;
  }

  field(key: string, value: Json, secret = false, guide?: Guide): Json {
    return this.value(value, secret || (isSecretName(key) && !isDirectory(key, value)), guide);
  }

  text(text: string): string {
    const found = findSecrets(text);
    const echoes = this.findEchoes(text);
    if (found.length + echoes.length === 0) return text;
    for (const span of found) this.remember(text.slice(...span));
    const spans = found.concat(echoes).sort(([a], [b]) => a - b);

    const mask = this.maskHere();
    const parts: string[] = [];
    let done = 0;
    for (const [start, end] of spans) {
      if (start > done || parts.length === 0) parts.push(text.slice(done, start), mask);
      done = Math.max(done, end);
    }
    return parts.join("") + text.slice(done);
  }

  fields(object: JsonObject, mask: (item: Json, key: string) => Json): JsonObject {
    let copy: JsonObject | undefined;
    for (const [key, item] of object) {
      this.path.push(key);
      const masked = mask(item, key);
      this.path.pop();
      if (masked === item) continue;
      copy ??= new Map(object);
      copy.set(key, masked);
    }
    return copy ?? object;
  }

  items(list: Json[], mask: (item: Json, index: number) => Json): Json[] {
    const masked = list.map((item, index) => {
      this.path.push(index);
      const result = mask(item, index);
      this.path.pop();
      return result;
    });
    return masked.every((item, index) => item === list[index]) ? list : masked;
  }

  private hide(secret: string): string {
    this.remember(secret);
    // "Bearer abc" is repeated elsewhere as "abc".
    for (const span of findSecrets(secret)) this.remember(secret.slice(...span));
    return this.maskHere();
  }

  private remember(secret: string): void {
    if (secret.length >= SHORTEST_ECHO && this.secrets.size < MAX_KNOWN_SECRETS) this.secrets.add(secret);
  }

  /** Notes the current place as masked. In lists the mask carries its position, so an edit cannot move it unseen. */
  private maskHere(): string {
    if (this.paths.length < MAX_PATHS && this.pathCharacters < MAX_PATH_CHARACTERS) {
      const pointer = toPointer(this.path);
      this.paths.push(pointer);
      this.pathCharacters += pointer.length;
    }
    const indexes = this.path.filter((key) => typeof key === "number").slice(-MAX_POSITIONS);
    return indexes.length ? `${MASK}#${indexes.map((index) => index + 1).join(".")}` : MASK;
  }
}
