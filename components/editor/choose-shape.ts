import { sourceOf, splitMembers } from "@/components/values/members";
import {
  choicesOf,
  fitOf,
  memberShapes,
  propertiesOf,
  requiredOf,
  type Shape,
  typeOfValue,
} from "@/components/values/shapes";
import { escapeHidden } from "@/lib/base/hidden-characters";
import { parseStored } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { Json } from "@/lib/base/json/value";
import { addMember, isUnfinished, typeOfSource, unfinished } from "./source";

const LONGEST_TAG = 200;

export const writeValue = (value: Json): string => escapeHidden(stringifyJson(value));

export const optionsOf = (shape: Shape): string[] =>
  shape.type === "boolean" ? ["true", "false"] : [...new Set(choicesOf(shape).map(writeValue))];

function holds(shape: Shape, source: string): boolean {
  if (isUnfinished(source)) return ["number", "boolean", "choice"].includes(shape.type);
  const type = typeOfSource(source);
  return shape.type === "choice"
    ? choicesOf(shape).some((choice) => typeOfValue(choice) === type)
    : shape.type === type;
}

/** The short, plain members of an object, which are what can tell the branches of a union apart. */
function tagsOf(source: string): Map<string, Json> {
  const tags = new Map<string, Json>();
  for (const member of splitMembers(source)) {
    const value = sourceOf(source, member);
    tags.set(member.key, value.length > LONGEST_TAG || /^[?[{]/.test(value) ? null : parseStored(value));
  }
  return tags;
}

/** The shape to show a value in. A value that the schema has no shape for is still shown as what it is. */
export function chooseShape(shapes: Shape[], source: string | undefined, picked: Shape | undefined): Shape {
  const fitting = shapes.filter((shape) => source === undefined || holds(shape, source));
  const [first] = fitting;
  if (picked && fitting.includes(picked)) return picked;
  if (!first)
    return {
      type: typeOfSource(source ?? '""'),
      keywords: shapes[0]?.keywords ?? new Map(),
      root: shapes[0]?.root ?? null,
    };
  if (source === undefined || fitting.length === 1) return first;
  if (isUnfinished(source)) return fitting.find((shape) => shape.type === "number") ?? first;
  if (typeOfSource(source) !== "object") {
    const listed = fitting.find((shape) => optionsOf(shape).includes(source));
    return listed ?? fitting.find((shape) => shape.type !== "choice") ?? first;
  }
  const tags = tagsOf(source);
  const fits = fitting.map((shape) => fitOf(shape, tags));
  return fitting[fits.indexOf(Math.max(...fits))] ?? first;
}

/** What a new value starts as. No number, choice or default is made up for the user. */
export function blankOf(shape: Shape): string {
  const [only, other] = optionsOf(shape);
  if (only !== undefined && other === undefined) return only;
  const empty: Partial<Record<Shape["type"], string>> = { string: '""', object: "{}", array: "[]", null: "null" };
  return empty[shape.type] ?? unfinished("");
}

const constantOf = (shape: Shape, key: string): string | undefined => {
  const shapes = memberShapes(shape, key);
  const options = shapes.flatMap(optionsOf);
  return shapes.length === 1 && options.length === 1 ? options[0] : undefined;
};

/** The constant that names a branch of a union, as its key and its text. */
export function tagOf(shape: Shape): [string, string] | undefined {
  for (const key of requiredOf(shape)) {
    const constant = constantOf(shape, key);
    if (constant !== undefined) return [key, constant];
  }
}

/** The value after the user picks another shape. An object keeps the fields that the new shape also has. */
export function reshape(source: string | undefined, shape: Shape, depth: number): string {
  if (shape.type !== "object") return blankOf(shape);
  const old = source?.startsWith("{") ? source : "{}";
  const fields = new Map<string, string>();
  const tag = tagOf(shape);
  if (tag) fields.set(...tag);
  for (const member of splitMembers(old)) {
    if (propertiesOf(shape).has(member.key) && !fields.has(member.key)) fields.set(member.key, sourceOf(old, member));
  }
  return [...fields].reduce((text, [key, value]) => addMember(text, splitMembers(text), key, value, depth), "{}");
}
