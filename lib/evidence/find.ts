import { giveWay } from "@/lib/base/give-way";
import type { JsonObject } from "@/lib/base/json/value";
import type { ReviewContent } from "@/lib/payloads/types";
import { findOrigins } from "./origins";
import { findRecord } from "./record";
import { findRequest } from "./request";
import { resultsIn } from "./run";
import { findSubjects } from "./subjects";
import type { Evidence } from "./types";
import { valuesOf } from "./values";

export interface Call {
  tool: string;
  arguments: JsonObject;
}

function search(content: ReviewContent, call: Call | null) {
  const results = call ? resultsIn(content) : [];
  const values = call ? valuesOf(call.arguments) : [];
  const subjects = findSubjects(values, results);
  return { results, values, subjects, record: call && findRecord(call.tool, call.arguments, subjects) };
}

/** The request and the touched record. Give it what its reader may see, since it quotes what it is given. */
export const findMainEvidence = (content: ReviewContent, call: Call | null): Omit<Evidence, "origins"> => ({
  request: findRequest(content.messages),
  record: search(content, call).record,
});

/** The same with the origin of each value. Other requests get in between the steps on a payload of this length. */
export async function findEvidence(length: number, content: ReviewContent, call: Call | null): Promise<Evidence> {
  await giveWay(length);
  const { results, values, subjects, record } = search(content, call);
  await giveWay(length);
  const origins = values.length ? findOrigins(values, content.messages, results, subjects, record) : [];
  return { request: findRequest(content.messages), record, origins };
}
