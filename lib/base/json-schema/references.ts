import { toPath, toPointer, valueAt } from "@/lib/base/json/pointer";
import { isObject, type Json, type JsonObject, membersOf } from "@/lib/base/json/value";

/** A part of a schema, with its pointer in the whole. */
export interface Part {
  node: Json;
  at: string;
}

const DATA = new Set(["const", "enum", "default", "examples"]);
const BY_NAME = new Set(["properties", "patternProperties", "$defs", "definitions", "dependentSchemas"]);
/** Stands for the address of a schema that has no `$id`. */
const NO_ADDRESS = "https://schema.invalid/";
/** Every reference is resolved against an address, so a long one would make them all slow. */
const MAX_ADDRESS = 1000;

function absolute(reference: Json | undefined, base: string): URL | undefined {
  try {
    return typeof reference === "string" && base.length <= MAX_ADDRESS ? new URL(reference, base) : undefined;
  } catch {
    return undefined;
  }
}

const withoutFragment = (address: URL) => address.href.replace(/#.*/, "");

/** Finds what a reference names inside `root`. Nothing is ever fetched, and a name that two parts share names neither. */
export function referencesIn(root: Json): (reference: string, from: JsonObject) => Part | undefined {
  const named = new Map<string, Part | undefined>();
  const bases = new Map<JsonObject, string>();
  const name = (address: string, part: Part) =>
    named.set(address, named.has(address) && named.get(address)?.node !== part.node ? undefined : part);

  function index(part: Part, outerBase: string, holdsNames = false): void {
    const { node, at } = part;
    let base = outerBase;
    if (isObject(node) && !holdsNames) {
      // Drafts 3 and 4 write `id`, and up to draft 7 an id can be an anchor.
      const id = absolute(node.get("$id") ?? node.get("id"), base);
      if (id) base = withoutFragment(id);
      if (id?.hash) name(id.href, part);
      if (base !== outerBase || node === root) name(base, part);
      for (const anchor of [node.get("$anchor"), node.get("$dynamicAnchor")]) {
        if (typeof anchor === "string") name(`${base}#${anchor}`, part);
      }
      bases.set(node, base);
    }
    for (const [key, member] of membersOf(node)) {
      if (!holdsNames && DATA.has(key)) continue;
      index({ node: member, at: at + toPointer([key]) }, base, !holdsNames && BY_NAME.has(key));
    }
  }

  function within(resource: Part | undefined, fragment: string): Part | undefined {
    try {
      const pointer = decodeURIComponent(fragment.slice(1));
      const node = valueAt(resource?.node, toPath(pointer));
      return resource && node !== undefined ? { node, at: resource.at + pointer } : undefined;
    } catch {
      return undefined;
    }
  }

  return (reference, from) => {
    if (!bases.size) index({ node: root, at: "" }, NO_ADDRESS);
    const address = absolute(reference, bases.get(from) ?? NO_ADDRESS);
    if (!address) return undefined;
    if (/^#[^/]/.test(address.hash)) return named.get(address.href);
    const found = within(named.get(withoutFragment(address)), address.hash);
    // Generators put an id on a part and still point from the top.
    return found ?? (reference.startsWith("#/") ? within({ node: root, at: "" }, reference) : undefined);
  };
}
