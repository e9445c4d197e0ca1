import { digest } from "@/lib/digest";
import { Refusal } from "@/lib/errors";
import type { Reading } from "@/lib/payloads/reading";
import { runtime } from "@/lib/runtime";
import { type ReviewRow, readStored, type StoredReview } from "./stored";

export type ReplayKeys = Pick<ReviewRow, "idempotencyKey" | "dedupeKey">;

/** The agent is part of each key, so that a look-up names nothing else and no index but the right one can serve it. */
export function replayKeys(agent: string, { envelope }: Reading, header?: string): ReplayKeys {
  const keyOf = (...parts: string[]) => digest(JSON.stringify([agent, ...parts]));
  const { checkpointId, sessionId, dedupeKey } = envelope;
  const ownKey = checkpointId !== null && sessionId !== null ? keyOf("checkpoint", sessionId, checkpointId) : null;
  const idempotencyKey = header ? keyOf("header", header) : ownKey;
  // A stable key says which posts are the same. Matching by a dedupe key as well would leave that key unrecorded.
  return { idempotencyKey, dedupeKey: idempotencyKey || dedupeKey === null ? null : keyOf(dedupeKey) };
}

/** The review that was first posted under its key. Other content under the same key is refused. */
export async function findReplayed(keys: ReplayKeys, reading: Reading): Promise<StoredReview | null> {
  const by = keys.idempotencyKey ? "idempotencyKey" : "dedupeKey";
  const key = keys[by];
  const first = key && (await readStored(runtime().db, by, key));
  if (!first) return null;
  if (first.row.kind === reading.kind && first.row.contentDigest === reading.contentDigest) return first;
  const what = reading.kind === "checkpoint" ? "another tool or other arguments" : "other content";
  throw new Refusal("idempotency_mismatch", `Review #${first.row.number} was posted under this key with ${what}.`);
}
