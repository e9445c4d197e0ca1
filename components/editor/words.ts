import { memberShapes, propertiesOf, requiredOf, type Shape, wordOf } from "@/components/values/shapes";
import { truncate } from "@/lib/base/text";
import { tagOf, writeValue } from "./choose-shape";
import { writeString } from "./source";

const TYPE_NAMES: Record<Shape["type"], string> = {
  string: "Text",
  number: "Number",
  boolean: "True or false",
  object: "Fields",
  array: "List",
  null: "Null",
  choice: "Choice",
};

const BOUNDS: Partial<Record<Shape["type"], [keyword: string, words: string][]>> = {
  number: [
    ["minimum", "at least #"],
    ["exclusiveMinimum", "more than #"],
    ["maximum", "at most #"],
    ["exclusiveMaximum", "less than #"],
    ["multipleOf", "in steps of #"],
  ],
  string: [
    ["minLength", "length at least #"],
    ["maxLength", "length at most #"],
    ["format", "format #"],
    ["pattern", "pattern #"],
  ],
  array: [
    ["minItems", "at least # in the list"],
    ["maxItems", "at most # in the list"],
  ],
};

/** An agent's text for a place that cannot hold a badge, such as an option or a name for a screen reader. */
const plainLabel = (text: string): string => writeString(truncate(text, 120)).slice(1, -1);

export const nameOf = (path: string[]): string => path.map((key) => plainLabel(key) || "empty key").join(" › ");

export function typeName(shape: Shape): string {
  const whole = shape.type === "number" && [shape.keywords.get("type")].flat().includes("integer");
  return whole ? "Whole number" : TYPE_NAMES[shape.type];
}

/** Tells a shape from the others of its union. */
export function shapeName(shape: Shape, shapes: Shape[]): string {
  if (!shapes.some((other) => other !== shape && other.type === shape.type)) return typeName(shape);
  const keys = requiredOf(shape).length ? requiredOf(shape) : [...propertiesOf(shape).keys()];
  const detail = tagOf(shape)?.[1].replaceAll('"', "") ?? (keys.join(", ") || wordOf(shape, "format"));
  return plainLabel(detail || wordOf(shape, "title")) || `${typeName(shape)} ${shapes.indexOf(shape) + 1}`;
}

/** What applies while a field is left out. Empty if the schema does not say. */
export function presetOf(parent: Shape, key: string): string {
  const presets = memberShapes(parent, key).map((shape) => shape.keywords.get("default"));
  const preset = presets.find((one) => one !== undefined);
  return preset === undefined ? "" : `default ${truncate(writeValue(preset), 30)}`;
}

/** The schema's bounds and default, as a sentence. */
export function rulesOf(shape: Shape): string {
  const rules = (BOUNDS[shape.type] ?? []).flatMap(([keyword, words]) => {
    const bound = wordOf(shape, keyword);
    return bound ? [words.replace("#", () => bound)] : [];
  });
  const preset = shape.keywords.get("default");
  if (preset !== undefined) rules.push(`the tool's default is ${truncate(writeValue(preset), 60)}`);
  const sentence = rules.join(", ");
  return sentence && `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`;
}
