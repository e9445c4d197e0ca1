import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { MAX_WAIT_SECONDS } from "@/lib/base/limits";
import type { Story } from "@/server/demo/stories/story";
import type { Post, PostedReview } from "./client";

/** How long a pretended action takes: enough to watch the timeline move. */
const WORK_MS = 1500;

interface Resumed {
  /** Absent while the review is pending. */
  action?: "run" | "continue" | "abort";
  message?: string;
  tool_call?: { name: string; arguments: unknown };
}

/** Waits for the decision and claims it. */
async function claim(post: Post, review: PostedReview): Promise<Resumed & { attemptId: string }> {
  const attemptId = randomUUID();
  const request = { resume_token: review.resume_token, attempt_id: attemptId, checksum: review.checksum };
  for (;;) {
    const resumed = await post<Resumed>(`/reviews/${review.id}/resume?wait=${MAX_WAIT_SECONDS}`, request);
    if (resumed.action) return { ...resumed, attemptId };
  }
}

/** What a person typed reaches the terminal as text, never as an escape sequence. */
export function say(agent: string, text: string): void {
  const time = new Date().toTimeString().slice(0, 8);
  console.log(`${time}  ${agent.padEnd(15)}  ${text.replace(/\p{Cc}+/gu, " ")}`);
}

/** Plays a story as a real agent would: post, wait, resume, act, report, and on to the next step. */
export async function play(post: Post, { agent, steps }: Story): Promise<void> {
  for (const { payload, result } of steps) {
    const review = await post<PostedReview>("/reviews", payload);
    const tell = (text: string) => say(agent, `#${review.number} ${text}`);
    tell(`waits: ${review.title}`);

    const { action, message, tool_call: call, attemptId } = await claim(post, review);
    if (action === "abort") return tell(`stops: ${message}`);
    tell(`resumes: ${message}`);
    if (call) tell(`pretends to run ${call.name} ${JSON.stringify(call.arguments)}`);

    await sleep(WORK_MS);
    const outcome = call || !("pending_action" in payload) ? result : "Did as answered, and did not run the call.";
    await post(`/reviews/${review.id}/outcome`, { attempt_id: attemptId, status: "succeeded", result: outcome });
    tell(`is done: ${outcome}`);
  }
}
