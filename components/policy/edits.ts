import { type Document, isCollection, isMap, isNode, isScalar, isSeq, visit, YAMLSeq } from "yaml";
import type { Queue } from "@/lib/policy/types";
import { rewrite } from "./rewrite";

type Section = "queues" | "rules" | "tests";
type Path = (string | number)[];
export type Value = string | number | string[];

/** A change to the policy's text. */
export type Edit = (source: string) => string;

const edit =
  (change: (yaml: Document) => void): Edit =>
  (source) =>
    rewrite(source, change);

/** Sets a field and keeps its comments. A blank value removes the field, since a policy takes none. */
function put(yaml: Document, path: Path, value: Value): void {
  const old = yaml.getIn(path, true);
  if (value === "" || (Array.isArray(value) && value.length === 0)) {
    if (old !== undefined) yaml.deleteIn(path);
    return;
  }
  const node = yaml.createNode(value, { flow: true });
  if (isNode(old)) Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore });
  if (isSeq(old) && isSeq(node)) {
    const kept = new Map(old.items.map((item) => [String(item).toLowerCase(), item]));
    const reuse = (item: unknown) => {
      const was = kept.get(String(item).toLowerCase());
      return isScalar(was) && isScalar(item) ? Object.assign(was.clone(), { value: item.value }) : item;
    };
    Object.assign(node, { flow: old.flow, items: node.items.map(reuse) });
  }
  yaml.setIn(path, node);
}

function itemsOf(yaml: Document, section: Section): unknown[] {
  const found = yaml.get(section, true);
  const list = isSeq(found) ? found : new YAMLSeq();
  if (list !== found && isNode(found)) list.commentBefore = found.comment;
  if (list.items.length === 0) list.flow = false;
  yaml.set(section, list);
  return list.items;
}

export const insertRule = (index: number, rule: object): Edit =>
  edit((yaml) => itemsOf(yaml, "rules").splice(index, 0, yaml.createNode(rule)));

export const addTest = (test: object): Edit => edit((yaml) => itemsOf(yaml, "tests").push(yaml.createNode(test)));

export const removeItem = (section: Section, index: number): Edit =>
  edit((yaml) => itemsOf(yaml, section).splice(index, 1));

export const moveRule = (from: number, to: number): Edit =>
  edit((yaml) => {
    const rules = itemsOf(yaml, "rules");
    rules.splice(to, 0, ...rules.splice(from, 1));
  });

export const setSettings = (index: number, settings: Record<string, Value>): Edit =>
  edit((yaml) => {
    const rule = yaml.getIn(["rules", index]);
    for (const [name, value] of Object.entries(settings)) {
      // Emptied while it is retyped, the name keeps its place at the top.
      if (name === "name" && isMap(rule)) rule.set(name, value);
      else put(yaml, ["rules", index, name], value);
    }
  });

export const setGrantField = (index: number, name: string, value: Value): Edit =>
  edit((yaml) => {
    const path = ["rules", index, "grants"];
    if (!isMap(yaml.getIn(path))) yaml.setIn(path, yaml.createNode({}, { flow: true }));
    put(yaml, [...path, name], value);
    const grants = yaml.getIn(path);
    if (isMap(grants) && grants.items.length === 0) yaml.deleteIn(path);
  });

/** A rule may give its one limit without a list around it. */
const editLimits = (index: number, change: (limits: unknown[], yaml: Document) => void): Edit =>
  edit((yaml) => {
    const path = ["rules", index, "limits"];
    const given = yaml.getIn(path);
    const list = isSeq(given) ? given : Object.assign(new YAMLSeq(), { items: isMap(given) ? [given] : [] });
    yaml.setIn(path, list);
    change(list.items, yaml);
    if (list.items.length === 0) yaml.deleteIn(path);
  });

export const addLimit = (index: number): Edit =>
  editLimits(index, (limits, yaml) => limits.push(yaml.createNode({ max: 10, per: "24h" }, { flow: true })));

export const removeLimit = (index: number, at: number): Edit => editLimits(index, (limits) => limits.splice(at, 1));

export const setLimitField = (index: number, at: number, name: string, value: Value): Edit =>
  editLimits(index, (limits, yaml) => {
    if (!isMap(limits[at])) limits[at] = yaml.createNode({}, { flow: true });
    put(yaml, ["rules", index, "limits", at, name], value);
  });

export const setTest = (index: number, name: string, value: Value): Edit =>
  edit((yaml) => {
    const rule = yaml.getIn(["rules", index]);
    if (!isMap(rule)) return;
    if (!isMap(rule.get("when"))) {
      rule.delete("when");
      rule.items.splice(1, 0, yaml.createPair("when", {}));
    }
    put(yaml, ["rules", index, "when", name], Array.isArray(value) && value.length === 1 ? String(value) : value);
    const when = rule.get("when");
    if (isCollection(when) && when.items.length === 0) rule.delete("when");
  });

function renameInRules(yaml: Document, from: string, to: string): void {
  visit(yaml, {
    Pair(_, { key, value }) {
      if (!["queue", "escalate_to"].includes(String(key))) return;
      for (const name of isSeq(value) ? value.items : [value]) {
        if (isScalar(name) && String(name.value).trim().toLowerCase() === from) name.value = to;
      }
    },
  });
}

/** Adds a queue, or changes the one at `index`. The rules follow a new name, and so will the reviews of a queue in force. */
export const saveQueue = (index: number, { name, members, leads = [] }: Queue, inForce: string[]): Edit =>
  edit((yaml) => {
    const queues = itemsOf(yaml, "queues");
    queues[index] ??= yaml.createNode({ name });
    const was = String(yaml.getIn(["queues", index, "name"]))
      .trim()
      .toLowerCase();
    if (was !== name) {
      put(yaml, ["queues", index, "name"], name);
      renameInRules(yaml, was, name);
      if (inForce.includes(was)) put(yaml, ["queues", index, "renamed_from"], was);
    }
    // A name that is in use again cannot also be another queue's old one.
    for (const queue of queues) {
      if (isMap(queue) && queue.get("renamed_from") === name) queue.delete("renamed_from");
    }
    put(yaml, ["queues", index, "members"], members);
    put(yaml, ["queues", index, "leads"], leads);
  });
