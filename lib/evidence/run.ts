import type { JsonText } from "@/db/types";
import { parseStored } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { unwrapResult } from "@/lib/payloads/fields/message-parts";
import type { Message, ReviewContent } from "@/lib/payloads/types";
import { callsIn } from "./calls";
import type { Place } from "./types";

/** What one tool returned in the run. */
export interface Returned {
  tool: string | null;
  /** What it was called with, if the payload tells. */
  arguments: JsonText | null;
  value: JsonText;
  failed: boolean;
  place: Place;
}

function inMessages(messages: Message[]): Returned[] {
  const returned: Returned[] = [];
  /** By a call's id and, for formats that have none, by its tool in the order of the calls. */
  const byId = new Map<string, JsonText>();
  const byTool = new Map<string | null, JsonText[]>();
  for (const [index, { parts }] of messages.entries()) {
    for (const part of parts) {
      if (part.type === "call" && part.id !== null) byId.set(part.id, part.arguments);
      else if (part.type === "call")
        byTool.set(part.tool, [...(byTool.get(part.tool) ?? []).slice(-99), part.arguments]);
      if (part.type !== "result") continue;
      const args = byId.get(part.id ?? "") ?? byTool.get(part.tool)?.shift() ?? null;
      const { tool, value, failed } = part;
      returned.push({ tool, arguments: args, value, failed, place: { in: "messages", index } });
    }
  }
  return returned;
}

/** A long result is searched as it is, since parsing it for its envelope would cost more than it tells. */
const MAX_UNWRAPPED = 200_000;

const unwrapped = (value: JsonText) =>
  value.length > MAX_UNWRAPPED ? value : stringifyJson(unwrapResult(parseStored(value)));

/** Every result that a payload holds, oldest first. Steps are the agent's own account, so they are none. */
export function resultsIn(content: ReviewContent): Returned[] {
  const inCalls = callsIn(content).flatMap(({ tool, arguments: args, result, error }, index): Returned[] => {
    const value = error ?? result;
    if (value === null) return [];
    return [{ tool, arguments: args, value: unwrapped(value), failed: error !== null, place: { in: "calls", index } }];
  });
  return [...inCalls, ...inMessages(content.messages)];
}
