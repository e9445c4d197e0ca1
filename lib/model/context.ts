import type { Kind } from "@/db/types";
import { parseStored } from "@/lib/base/json/parse";
import type { Json, JsonObject } from "@/lib/base/json/value";
import { truncate } from "@/lib/base/text";
import { type Call, findMainEvidence } from "@/lib/evidence/find";
import { resultsIn } from "@/lib/evidence/run";
import { maskText } from "@/lib/masking/mask";
import { contentOf } from "@/lib/payloads/content";
import { wordsIn } from "@/lib/payloads/fields/conversation";
import { fold } from "@/lib/payloads/fields/spelling";
import type { Message, MessagePart, ReviewContent } from "@/lib/payloads/types";
import type { Guidance } from "@/lib/policy/types";
import { EVIDENCE_ROOM, type Fitted, fit, GUIDANCE_ROOM, RECORD_ROOM } from "./fit";

/** `raw` repeats the payload built from it, `state` is opaque, and the review's risk replaces the agent's own. */
const WITHHELD = new Set(["raw", "state", "risklevel"]);

const object = (members: Record<string, Json>): JsonObject => new Map(Object.entries(members));

function partFor({ speaker }: Message, part: MessagePart): Json {
  if (part.type === "call") return object({ from: speaker, calls: part.tool, with: parseStored(part.arguments) });
  if (part.type === "result") return object({ from: speaker, tool: part.tool, result: parseStored(part.value) });
  if (part.type === "data") return object({ from: speaker, data: parseStored(part.value) });
  return object({ from: speaker, [part.type]: part.text });
}

/** The request and the touched record, whole as far as their own room goes. */
function evidenceOf(content: ReviewContent, call: Call | null): JsonObject {
  const { request, record } = findMainEvidence(content, call);
  const said = request.map(({ speaker, place, text }) => {
    const message = content.messages[place.index];
    return object({ from: speaker, text: message ? wordsIn(message) : text });
  });
  const evidence = object(said.length ? { request: said } : {});
  if (!record) return evidence;
  const { place, tool, fields, text } = record;
  const isRecord = (each: { place: typeof place }) => each.place.in === place.in && each.place.index === place.index;
  const asText = resultsIn(content).find(isRecord)?.value;
  const result =
    text === null
      ? new Map(fields.map(({ name, value }) => [name, parseStored(value)]))
      : parseStored(asText ?? "null");
  return evidence.set("record_that_the_call_touches", object({ from: "tool", tool, result }));
}

export interface Context extends Omit<Fitted, "size"> {
  content: ReviewContent;
}

/**
 * What a model is shown of a masked payload. Its conversation is in one form, with each speaker named as the page names
 * them. If it is too long, the evidence goes first and keeps its own room, so the cuts fall on the rest.
 */
export function contextOf(kind: Kind, payload: JsonObject, call: Call | null = null): Context {
  const content = contentOf(kind, payload);
  const record: JsonObject = new Map([...payload].filter(([key]) => !WITHHELD.has(fold(key))));
  if (call) record.delete("pending_action");
  const messages = content.messages.flatMap((message) => message.parts.map((part) => partFor(message, part)));
  if (messages.length) record.set("messages", messages);
  const whole = fit(record, RECORD_ROOM);
  const evidence = whole.trimmed ? evidenceOf(content, call) : null;
  if (!evidence?.size) return { ...whole, content };
  const kept = fit(evidence, EVIDENCE_ROOM);
  const rest = fit(record, RECORD_ROOM - kept.size);
  return { value: object({ key_passages: kept.value, the_rest: rest.value }), trimmed: true, content };
}

/** Of several rules that might apply, each gives its guidance. A secret that an admin pasted into one stays here. */
export const guidanceText = (guidance: Guidance[]): string | null =>
  truncate(maskText(guidance.map(({ text }) => text).join("\n\n")), GUIDANCE_ROOM) || null;
