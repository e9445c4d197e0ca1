import { toPointer } from "@/lib/json/pointer";
import { isObject, isSame, type Json, type JsonObject, membersOf } from "@/lib/json/value";
import { listOf } from "./dialects";
import { referredTo } from "./read-schema";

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

/** Bounds the work on a schema that branches, or supplies defaults, without end. */
const MAX_STEPS = 1_000_000;

const isContainer = (value: Json | undefined) => isObject(value) || Array.isArray(value);
const objectAt = (part: JsonObject, keyword: string): JsonObject | undefined => {
  const value = part.get(keyword);
  return isObject(value) ? value : undefined;
};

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
function mergeAlternatives(alternatives: Notes[], into: Notes, step: () => void): void {
  for (const notes of alternatives) {
    for (const [object, { listsProperties, known, defaults }] of notes) {
      const note = noteOn(object, into);
      note.listsProperties ||= listsProperties;
      for (const name of known) note.known.add(name);
      for (const [name, value] of defaults) {
        const agreed = alternatives.every((other) => {
          step();
          return isSame(other.get(object)?.defaults.get(name), value);
        });
        noteDefault(note, name, agreed ? value : undefined);
      }
    }
  }
}

function takeNotes(args: JsonObject, schema: JsonObject, judge: Judge, step: () => void): Notes {
  /** A part's own default comes before those of the parts that it is built from. */
  function defaultsOf(part: Json | undefined): Json[] {
    step();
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
    for (const [name, value] of object) {
      step();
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
    mergeAlternatives(each, notes, step);
  }

  function visit(part: Json | undefined, value: Json | undefined, notes: Notes): void {
    if (!isObject(part) || !isContainer(value)) return;
    step();
    for (const inner of [referredTo(part, schema), ...listOf(part.get("allOf"))]) visit(inner, value, notes);
    for (const keyword of ["anyOf", "oneOf"]) {
      const fitting = listOf(part.get(keyword)).filter((branch) => judge.fits(branch, value) !== false);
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
      for (const [index, item] of value.entries()) {
        step();
        visit(first[index] ?? part.get("items"), item, notes);
      }
      return;
    }
    for (const [name, inner] of objectAt(part, "dependentSchemas") ?? []) {
      step();
      if (value.has(name)) visit(inner, value, notes);
    }
    visitObject(part, value, notes);
  }

  const notes: Notes = new Map();
  visit(schema, args, notes);
  return notes;
}

/** `schema` is one that `readSchema` gave. Throws a RangeError if the work has no end in sight. */
export function surveyArguments(args: JsonObject, schema: JsonObject, judge: Judge): Survey {
  let steps = 0;
  const step = () => {
    if (++steps > MAX_STEPS) throw new RangeError("Too many steps");
  };
  const notes = takeNotes(args, schema, judge, step);
  const survey: Survey = { effective: args, defaults: [], unlisted: [], ambiguous: false };
  const path: string[] = [];

  /** `sent` is false inside a default, where nothing is reported a second time. */
  function fill(value: Json, sent: boolean): Json {
    if (!sent) step();
    if (!isContainer(value)) return value;
    const note = isObject(value) ? notes.get(value) : undefined;
    const members = membersOf(value).map(([name, member]): [string, Json] => {
      path.push(name);
      if (sent && note?.listsProperties && !note.known.has(name)) survey.unlisted.push(toPointer(path));
      const filled = fill(member, sent);
      path.pop();
      return [name, filled];
    });
    for (const [name, given] of note?.defaults ?? []) {
      if (given === undefined) survey.ambiguous = true;
      else members.push([name, fill(given, false)]);
      if (given !== undefined && sent) survey.defaults.push(toPointer([...path, name]));
    }
    return isObject(value) ? new Map(members) : members.map(([, member]) => member);
  }

  const isPlain = [...notes].every(
    ([object, note]) =>
      !note.defaults.size && (!note.listsProperties || [...object.keys()].every((name) => note.known.has(name))),
  );
  if (!isPlain) survey.effective = fill(args, true) as JsonObject;
  return survey;
}
