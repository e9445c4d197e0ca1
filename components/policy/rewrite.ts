import { type Document, isCollection, isMap, isNode, isScalar, isSeq, visit } from "yaml";
import { parseYaml } from "./outline";

const print = (yaml: Document) => yaml.toString({ lineWidth: 0, flowCollectionPadding: true });

/** Writes aliases and merges out in full, so that an edit to one rule changes no other. */
function expand(yaml: Document): void {
  const copy = (value: unknown) => yaml.createNode(value, { aliasDuplicateObjects: false });
  visit(yaml, {
    Alias: (_, alias) => Object.assign(copy(alias.toJS(yaml)), { comment: alias.comment }),
    Map(_, map) {
      const own = map.items.filter(({ key }) => !(isScalar(key) && typeof key.value === "symbol"));
      if (own.length === map.items.length) return;
      const merged = Object.entries(map.toJS(yaml));
      map.items = own;
      for (const [key, value] of merged) if (!map.has(key)) map.set(key, copy(value));
    },
  });
}

/** A policy that came as JSON goes on as plain YAML. */
function unfold(yaml: Document): void {
  visit(yaml, {
    Value(_, node) {
      if (isScalar(node)) node.type = undefined;
      else node.flow = false;
    },
  });
}

/** The parser gives the comments above a list's first item to the list. They must move with the item. */
function attachComments(yaml: Document, source: string): void {
  for (const { key, value } of isMap(yaml.contents) ? yaml.contents.items : []) {
    if (!isScalar(key) || !isSeq(value) || !value.commentBefore || !isNode(value.items[0])) continue;
    const lines = value.commentBefore.split("\n");
    if (/^:[ \t]+#/.test(source.slice(key.range?.[1]))) key.comment = lines.shift();
    value.items[0].commentBefore = [...lines, value.items[0].commentBefore ?? []].flat().join("\n");
    value.commentBefore = undefined;
  }
}

/** Printing evens out spacing. A line that was not edited gets its own back, so that a diff shows only the edit. */
function respace(edited: string, printed: string, source: string): string {
  const squeeze = (line: string) => line.replace(/[ \t]+/g, (gap, at) => (at === 0 ? gap : ""));
  const written = new Map(source.split("\n").map((line) => [squeeze(line), line]));
  const untouched = new Set(printed.split("\n"));
  const text = edited
    .split("\n")
    .map((line) => (untouched.has(line) ? (written.get(squeeze(line)) ?? line) : line))
    .join("\n");
  const [result, meant] = [parseYaml(text), parseYaml(edited)];
  return !result.errors.length && JSON.stringify(result) === JSON.stringify(meant) ? text : edited;
}

/** Changes a policy's text, and keeps its comments. The text must have an outline. */
export function rewrite(source: string, change: (yaml: Document) => void): string {
  const yaml: Document = parseYaml(source);
  if (!isCollection(yaml.contents)) yaml.contents = yaml.createNode({});
  else if (yaml.contents.flow) unfold(yaml);
  expand(yaml);
  attachComments(yaml, source);
  const printed = print(yaml);
  change(yaml);
  return respace(print(yaml), printed, source);
}
