import { isRefusal } from "@/lib/base/errors";
import { mayHoldJson, parseJson } from "@/lib/base/json/parse";
import { toPointer } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isNumber, isObject, isSame, type Json, type JsonObject } from "@/lib/base/json/value";
import { TAKES_NO_OPTION } from "./commands";
import { echoFinder, MAX_KNOWN_SECRETS, spellingsOf } from "./echoes";
import { hintOfName, namesSecret } from "./names";
import type { Guide } from "./schema-guide";
import { type Aim, type Findings, type Hint, MASK, type Place, type Span } from "./types";

const MAX_PATHS = 1000;
const MAX_PATH_CHARACTERS = 100_000;
const MAX_POSITIONS = 6;
const MAX_COMMAND_WORDS = 1000;
const PAIR_NAME = /^(?:name|key|header|field|label|variable|parameter_?(?:key|name))$/i;
const PAIR_VALUE = /^(?:values?|before|after|parameter_?value)$/i;
const CONFIRMATION = /confirm|repeat|retype|again|verif|check/i;

/** The secret's name in `{"name": "DB_PASSWORD", "value": "…"}`. */
function nameInPair(pair: JsonObject): string | undefined {
  for (const [key, name] of pair)
    if (typeof name === "string" && PAIR_NAME.test(key) && namesSecret(hintOfName(name))) return name;
  return undefined;
}

/** The name in `["--password", "…"]` or `["Authorization", "…"]`. */
function nameBefore(list: Json[], index: number): string | undefined {
  const [name, item] = [list[index - 1], list[index]];
  if (typeof name !== "string" || typeof item !== "string" || item.startsWith("-")) return undefined;
  const isName = name.startsWith("--") || (list.length === 2 && /^[A-Z]/.test(name));
  return isName && /^[\w-]{1,100}$/.test(name) && namesSecret(hintOfName(name)) ? name : undefined;
}

/** `PWD` is also the shell's working directory. */
const isDirectory = (key: string, value: Json): boolean =>
  typeof value === "string" && value.startsWith("/") && /^pwd$/i.test(key);

const isCommand = (list: Json[]): list is string[] =>
  list.length <= MAX_COMMAND_WORDS &&
  list.some(
    (item, index) => typeof item === "string" && (/^-[a-z]/i.test(item) || (index === 0 && TAKES_NO_OPTION.test(item))),
  ) &&
  list.every((item) => typeof item === "string");

/** One walk over one value. Whatever holds no secret comes back as the same object. */
export class Masker {
  private readonly path: (string | number)[] = [];
  private readonly paths: string[] = [];
  private pathCharacters = 0;
  private readonly secrets = new Set<string>();
  private readonly findEchoes: (text: string) => Span[];

  constructor(
    private readonly aim: Aim,
    known: string[] = [],
    /** Masks JSON inside a string as the data that it is. A tool's result comes that way, and pages lay it out as fields. */
    private readonly opensJson = false,
  ) {
    this.findEchoes = echoFinder(known);
  }

  get findings(): Findings {
    return { paths: this.paths, secrets: [...this.secrets] };
  }

  value(value: Json, hint: Hint = "none", guide?: Guide): Json {
    if (isObject(value)) return this.object(value, hint, guide);
    if (Array.isArray(value)) return this.list(value, hint, guide);
    if (typeof value === "string" && this.opensJson && mayHoldJson(value)) return this.quoted(value, hint);
    if (typeof value === "string")
      return value && this.aim.hides(value, hint, false) ? this.hide(value) : this.text(value, hint);
    if (!isNumber(value)) return value;
    const isHidden = this.aim.hides(value.digits, hint, true) || this.findEchoes(value.digits).length > 0;
    return isHidden ? this.hide(value.digits) : value;
  }

  field(name: string, value: Json, within: Hint = "none", guide?: Guide, namedBy: Place["namedBy"] = "field"): Json {
    const place = {
      name: isDirectory(name, value) ? "" : name,
      namedBy,
      within,
      mark: guide?.mark,
      isRegistered: guide?.isRegistered,
    };
    return this.value(value, this.aim.hintAt(place), guide);
  }

  text(text: string, hint: Hint = "none"): string {
    const found = this.aim.find(text, hint);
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

  private quoted(text: string, hint: Hint): Json {
    if (this.aim.hides(text, hint, false)) return this.hide(text);
    let data: Json;
    try {
      data = parseJson(text);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return this.text(text, hint);
    }
    const inside = new Masker(this.aim, [], true);
    const masked = inside.value(data);
    if (masked === data) return this.text(text, hint);
    for (const secret of inside.findings.secrets) this.remember(secret);
    this.maskHere();
    return this.text(stringifyJson(masked), hint);
  }

  private object(object: JsonObject, hint: Hint, guide?: Guide): JsonObject {
    if (object.size === 0) return object;
    const pairName = nameInPair(object);
    let password: Json | undefined;
    const isGivenAway = this.aim.givenAwayIn?.(object);
    return this.fields(object, (item, key) => {
      let name = pairName && PAIR_VALUE.test(key) ? pairName : key;
      if (pairName === item) return this.value(item);
      if (CONFIRMATION.test(key)) {
        password ??= [...object].find(([other]) => /^(?:password|pin)$/.test(hintOfName(other)))?.[1] ?? null;
        if (isSame(item, password)) name = "password";
      }
      if (isGivenAway?.(name)) name = "password";
      return this.field(name, item, hint, guide?.member(key));
    });
  }

  private list(list: Json[], hint: Hint, guide?: Guide): Json[] {
    const inCommand = isCommand(list) ? this.secretWords(list) : undefined;
    return this.items(list, (item, index) => {
      const name = nameBefore(list, index);
      const masked = this.field(name ?? "", item, hint, guide?.member(index), name ? "beside" : "field");
      const secret = masked === item && inCommand?.get(index);
      return secret ? this.hide(secret) : masked;
    });
  }

  /** The secrets that only the command as a whole gives away, by the index of their word. */
  private secretWords(words: string[]): Map<number, string> {
    const command = words.join(" ");
    const spans = this.aim.findInCommand?.(command).sort(([a], [b]) => b - a) ?? [];
    const secrets = new Map<number, string>();
    let end = -1;
    for (const [index, word] of words.entries()) {
      end += word.length + 1;
      for (let span = spans.at(-1); span && span[0] < end; span = spans.at(-1)) {
        secrets.set(index, command.slice(span[0], end));
        spans.pop();
      }
    }
    return secrets;
  }

  private hide(secret: string): string {
    this.remember(secret);
    return this.maskHere();
  }

  private remember(secret: string): void {
    if (this.secrets.size >= MAX_KNOWN_SECRETS || this.secrets.has(secret)) return;
    for (const spelling of spellingsOf(secret)) this.secrets.add(spelling);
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
