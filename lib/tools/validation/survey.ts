import { toPointer } from "@/lib/base/json/pointer";
import { isObject, isSame, type Json, type JsonObject } from "@/lib/base/json/value";
import { listOf } from "@/lib/base/json-schema/dialects";
import { referredTo } from "@/lib/base/json-schema/read-schema";
import { spend } from "./size";

/** What one schema says of a call's arguments, besides whether they are valid. */
export interface Survey {
  effective: JsonObject;
  /** Pointers to the defaults in `effective`. */
  defaults: string[];
  unlisted: string[];
  /** Some default was left out, because the schema does not settle it. */
  ambiguous: boolean;
}

/** Answers the questions that need a validator. Undefined means that it cannot tell. */
export interface Judge {
  fits(part: Json, value: Json): boolean | undefined;
  matches(pattern: string, name: string): boolean;
}

/** What the parts that apply to one object say of it. */
interface Note {
  listsProperties: boolean;
  /** The names that some part lists or expressly permits. */
  known: Set<string>;
  /** Undefined where the parts disagree. */
  defaults: Map<string, Json | undefined>;
}
type Notes = Map<JsonObject, Note>;

/** Roughly, in characters. Rules and masks go through all that the defaults add, with no time limit. */
const MAX_ADDED = 2_000_000;
const MAX_UNLISTED = 1000;
/** The keywords that can say something of the members of a value. */
const TELLING = /^(?:\$ref|if|required|dependentSchemas|items|prefixItems|.*[pP]roperties|.*Of)$/;

const isContainer = (value: Json | undefined) => isObject(value) || Array.isArray(value);
const objectAt = (part: JsonObject, keyword: string): JsonObject | undefined => {
  const value = part.get(keyword);
  return isObject(value) ? value : undefined;
};

function takesTypeOf(part: Json, container: Json): boolean {
  const types = isObject(part) ? part.get("type") : undefined;
  return part !== false && (types === undefined || listOf(types).includes(isObject(container) ? "object" : "array"));
}

function noteOn(object: JsonObject, notes: Notes): Note {
  const note = notes.get(object) ?? { listsProperties: false, known: new Set(), defaults: new Map() };
  notes.set(object, note);
  return note;
}

function noteDefault({ defaults }: Note, name: string, value: Json | undefined): void {
  if (!defaults.has(name)) defaults.set(name, value);
  else if (!isSame(defaults.get(name), value)) defaults.set(name, undefined);
}

/** Any one of the alternatives may be what the tool goes by, so a default counts only if all of them give it. */
function mergeAlternatives(alternatives: Notes[], into: Notes): void {
  for (const notes of alternatives) {
    for (const [object, { listsProperties, known, defaults }] of notes) {
      const note = noteOn(object, into);
      note.listsProperties ||= listsProperties;
      for (const name of known) note.known.add(name);
      for (const [name, value] of defaults) {
        const agreed = alternatives.every((other) => isSame(other.get(object)?.defaults.get(name), value));
        noteDefault(note, name, agreed ? value : undefined);
      }
    }
  }
}

function takeNotes(args: JsonObject, schema: JsonObject, judge: Judge): Notes {
  const silent = new Map<JsonObject, boolean>();
  function isSilent(part: JsonObject): boolean {
    if (!silent.has(part))
      silent.set(
        part,
        [...part.keys()].every((keyword) => !TELLING.test(keyword)),
      );
    return silent.get(part) === true;
  }

  /** A part's own default comes before those of the parts that it is built from. */
  function defaultsOf(part: Json | undefined): Json[] {
    if (!isObject(part)) return [];
    const own = part.get("default");
    if (own !== undefined) return [own];
    const inner = ["allOf", "anyOf", "oneOf"].flatMap((keyword) => listOf(part.get(keyword)));
    return [referredTo(part, schema), ...inner].flatMap(defaultsOf);
  }

  function visitObject(part: JsonObject, object: JsonObject, notes: Notes): void {
    const note = noteOn(object, notes);
    const properties = objectAt(part, "properties");
    const patterns = [...(objectAt(part, "patternProperties") ?? [])];
    note.listsProperties ||= properties !== undefined;
    for (const name of listOf(part.get("required"))) note.known.add(String(name));
    const describesOthers = patterns.length || part.has("additionalProperties") || part.has("unevaluatedProperties");
    for (const [name, value] of object) {
      if (!describesOthers && !properties?.has(name)) continue;
      const describing = patterns.filter(([pattern]) => judge.matches(pattern, name)).map(([, inner]) => inner);
      describing.push(...listOf(properties?.get(name)));
      if (!describing.length) describing.push(...listOf(part.get("additionalProperties")));
      if (!describing.length && !note.known.has(name)) describing.push(...listOf(part.get("unevaluatedProperties")));
      if (describing.some((inner) => inner !== false)) note.known.add(name);
      for (const inner of describing) visit(inner, value, notes);
    }
    for (const [name, property] of properties ?? []) {
      if (object.has(name)) continue;
      for (const value of defaultsOf(property)) noteDefault(note, name, value);
      // A default that is an object can leave out members that have defaults of their own.
      visit(property, note.defaults.get(name), notes);
    }
  }

  function visitEither(alternatives: (Json | undefined)[], value: Json, notes: Notes): void {
    if (alternatives.length === 1) {
      visit(alternatives[0], value, notes);
      return;
    }
    const each = alternatives.map((alternative) => {
      const own: Notes = new Map();
      visit(alternative, value, own);
      return own;
    });
    mergeAlternatives(each, notes);
  }

  function visit(part: Json | undefined, value: Json | undefined, notes: Notes): void {
    if (!isObject(part) || !isContainer(value) || isSilent(part)) return;
    for (const inner of [referredTo(part, schema), ...listOf(part.get("allOf"))]) visit(inner, value, notes);
    for (const keyword of ["anyOf", "oneOf"]) {
      let fitting = listOf(part.get(keyword)).filter((branch) => takesTypeOf(branch, value));
      // Where only one is left, as for an optional object, the check of the whole has judged it already.
      if (fitting.length > 1) fitting = fitting.filter((branch) => judge.fits(branch, value) !== false);
      if (fitting.length) visitEither(fitting, value, notes);
    }
    const condition = part.get("if");
    if (condition !== undefined) {
      const holds = judge.fits(condition, value);
      const outcomes = holds === undefined ? ["then", "else"] : [holds ? "then" : "else"];
      visitEither(
        outcomes.map((keyword) => part.get(keyword)),
        value,
        notes,
      );
    }
    if (Array.isArray(value)) {
      const first = listOf(part.get("prefixItems"));
      const rest = part.get("items");
      for (const [index, item] of value.entries()) visit(first[index] ?? rest, item, notes);
      return;
    }
    for (const [name, inner] of objectAt(part, "dependentSchemas") ?? []) {
      if (value.has(name)) visit(inner, value, notes);
    }
    visitObject(part, value, notes);
  }

  const notes: Notes = new Map();
  visit(schema, args, notes);
  return notes;
}

/** `schema` is one that `readSchema` gave. A schema can make this endless, so it belongs under a time limit. */
export function surveyArguments(args: JsonObject, schema: JsonObject, judge: Judge): Survey {
  let room = MAX_ADDED;
  const notes = takeNotes(args, schema, judge);
  const survey: Survey = { effective: args, defaults: [], unlisted: [], ambiguous: false };
  const path: (string | number)[] = [];

  /** Whatever gains no default comes back as the same object. `sent` is false inside a default. */
  function fill(value: Json, sent: boolean): Json {
    if (!isContainer(value)) return value;
    const note = isObject(value) ? notes.get(value) : undefined;
    const filled: [string | number, Json][] = [];
    for (const [key, member] of value.entries()) {
      path.push(key);
      const mayBeUnlisted = sent && note?.listsProperties && survey.unlisted.length < MAX_UNLISTED;
      if (mayBeUnlisted && !note.known.has(String(key))) survey.unlisted.push(toPointer(path));
      const result = fill(member, sent);
      if (result !== member) filled.push([key, result]);
      path.pop();
    }
    for (const [name, given] of note?.defaults ?? []) {
      survey.ambiguous ||= given === undefined;
      if (given === undefined) continue;
      const pointer = toPointer([...path, name]);
      room = spend(given, room - pointer.length);
      if (room < 0) throw new RangeError("The defaults are too large");
      filled.push([name, fill(given, false)]);
      if (sent) survey.defaults.push(pointer);
    }
    if (!filled.length) return value;
    if (!isObject(value)) return Object.assign([...value], Object.fromEntries(filled));
    const copy = new Map(value);
    for (const [name, member] of filled) copy.set(String(name), member);
    return copy;
  }

  survey.effective = fill(args, true) as JsonObject;
  return survey;
}
