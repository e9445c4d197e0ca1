import { MAX_BODY_BYTES, MAX_VALUES } from "@/lib/base/limits";

// What is left of the limits is for the rest of the payload.
const VALUES = MAX_VALUES - 200;
const BYTES = MAX_BODY_BYTES - 4000;

/** As many items of this many values each as the limits allow, with commas between them. */
function many(values: number, item: (index: number) => string): string {
  const items: string[] = [];
  for (let bytes = 0; (items.length + 1) * values <= VALUES; ) {
    const text = item(items.length);
    bytes += Buffer.byteLength(text) + 1;
    if (bytes > BYTES) break;
    items.push(text);
  }
  return items.join(",");
}

const listOf = (values: number, item: (index: number) => string) => `[${many(values, item)}]`;
const stringOf = (piece: string) => `"${piece.repeat(BYTES / Buffer.byteLength(piece))}"`;

/** JSON text just below the limits. Each is posted as a call's arguments, an edit and an outcome. */
export const VALUE_SHAPES: Record<string, () => string> = {
  "empty objects": () => listOf(1, () => "{}"),
  numbers: () => listOf(1, (n) => `${n}.5`),
  "short strings": () => listOf(1, (n) => `"item ${n}"`),
  keys: () => `{${many(1, (n) => `"key${n}":1`)}}`,
  records: () => listOf(4, (n) => `{"id":${n},"item":"Sample item ${n}","time":"1 May 2026"}`),
  "deep nesting": () => listOf(91, () => `${'{"a":'.repeat(90)}1${"}".repeat(90)}`),
  "secret fields": () => listOf(2, (n) => `{"password":"sample-${n}-Zq9"}`),
  "one string": () => stringOf("Sample words of a long report. "),
  "one string of escapes": () => stringOf('\\n\\"'),
  "one string of secrets": () => stringOf("password=sample-Zq9 "),
  "white space": () => `[${" ".repeat(BYTES)}]`,
};

const withCall = (members: string) => `{"pending_action":{"tool":"import_rows","arguments":{"data":[]}},${members}}`;
const snapshotWith = (members: string) =>
  `{"snapshot_version":"1.0","active_goals":[],"partial_results":[],"session_metadata":{},${members}}`;

/** Payloads whose bulk is in the parts that are read field by field. */
export const PAYLOAD_SHAPES: Record<string, () => string> = {
  messages: () =>
    withCall(`"messages":${listOf(5, (n) => `{"role":"user","content":"Sample ${n}","name":"a","id":${n}}`)}`),
  "message parts": () => withCall(`"messages":[{"role":"user","content":${listOf(2, (n) => `{"a":${n}}`)}}]`),
  "quoted results": () =>
    withCall(`"messages":${listOf(1003, () => `{"role":"tool","content":"[${"{},".repeat(999)}{}]"}`)}`),
  "unknown fields": () => withCall(many(1, (n) => `"key${n}":1`)),
  "repeated keys": () => withCall(`"context_snapshot":${listOf(3, (n) => `{"a":NaN,"${n < 8000 ? "a" : "b"}":NaN}`)}`),
  "snapshot actions": () =>
    snapshotWith(
      `"pending_actions":${listOf(5, (n) => `{"id":${n},"type":"wait","target":"a","deadline":"2026-05-01T09:30:00Z"}`)}`,
    ),
  "zoned dates": () =>
    snapshotWith(`"pending_actions":${listOf(5, (n) => `{"id":${n},"deadline":"1 May 2026 9:30 Europe/Paris"}`)}`),
  "raw context": () => `{"kind":"snapshot","raw":{"active_goals":${listOf(5, () => '{"a":1,"b":2,"c":3,"d":4}')}}}`,
};

/** Registries just below the limits. */
export const REGISTRY_SHAPES: Record<string, () => string> = {
  "a wide schema": () => `{"tools":[{"name":"wide","input_schema":{"properties":{${many(1, (n) => `"p${n}":{}`)}}}}]}`,
  "a long enum": () => `{"tools":[{"name":"long","input_schema":{"properties":{"a":{"enum":${listOf(1, String)}}}}}]}`,
};
