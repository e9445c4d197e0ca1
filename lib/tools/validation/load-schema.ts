import type { JsonText } from "@/db/types";
import { bound } from "@/lib/base/bounds";
import { parseStored } from "@/lib/base/json/parse";
import { readSchema, type SchemaReading } from "@/lib/base/json-schema/read-schema";
import { processState } from "@/lib/base/runtime";
import { truncate } from "@/lib/base/text";
import type { Validator } from "./validator";

const MAX_CACHED_SCHEMAS = 1000;
const MAX_CACHED_CHARACTERS = 4 * 1024 * 1024;

export interface LoadedSchema extends SchemaReading {
  /** Kept here by the first check that needs it. */
  validator?: Validator;
}

/** Least recently used first. */
const cache = () => processState("tools.loaded", () => ({ schemas: new Map<JsonText, LoadedSchema>(), characters: 0 }));

function forget(text: JsonText): void {
  if (cache().schemas.delete(text)) cache().characters -= text.length;
}

function remember(text: JsonText, loaded: LoadedSchema): LoadedSchema {
  forget(text);
  const state = cache();
  state.schemas.set(text, loaded);
  state.characters += text.length;
  for (const oldest of state.schemas.keys()) {
    if (state.schemas.size <= MAX_CACHED_SCHEMAS && state.characters <= MAX_CACHED_CHARACTERS) break;
    forget(oldest);
  }
  return loaded;
}

/** A stored schema, read as far as it can be. */
export function loadSchema(text: JsonText): LoadedSchema {
  const maxKib = bound("schemaKib");
  if (Buffer.byteLength(text) > maxKib * 1024) {
    return { schema: new Map(), faults: [{ pointer: "", detail: `Must be at most ${maxKib} KiB` }] };
  }
  return remember(text, cache().schemas.get(text) ?? readSchema(parseStored(text)));
}

export function whyUnreadable({ faults: [first] }: SchemaReading): string | null {
  if (!first) return null;
  return `The schema cannot be read${first.pointer && ` at ${truncate(first.pointer, 200)}`}. ${first.detail}.`;
}
