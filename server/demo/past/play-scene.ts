import { randomUUID } from "node:crypto";
import type { Queryable } from "@/db/client";
import type { NewAuditRow } from "@/lib/audit/record";
import type { AgentActor, UserActor } from "@/lib/base/actors";
import { countsIn } from "@/lib/base/permissions";
import { refOf, TIMEOUT } from "@/lib/base/system-actors";
import { decisionTransition } from "@/lib/reviews/core/decision-transition";
import { prepareEdit } from "@/lib/reviews/core/edit";
import { timeOut } from "@/lib/reviews/core/time-out";
import { advance, auditRowFor, type Transition } from "@/lib/reviews/core/transition";
import { creation } from "@/lib/reviews/post/new-review";
import { finish } from "@/lib/reviews/resume/outcome";
import { later, type StoredReview } from "@/lib/reviews/store/read-review";
import { asWhole } from "@/lib/reviews/store/secrets";
import type { Scene } from "./types";

const HOUR_MS = 3_600_000;
const WORK_MS = 8000;
const SECOND_APPROVAL_MS = 200_000;

/** Takes a review through its life in memory, by the product's own transitions. Returns its end, and its audit rows. */
export async function playScene(
  db: Queryable,
  scene: Scene,
  start: StoredReview,
  agent: AgentActor,
  users: UserActor[],
) {
  const history: (NewAuditRow & { at: Date })[] = [];
  let review = start;
  function take(step: Transition): void {
    const applied = advance({ review, steps: [] }, step);
    history.push(...applied.steps.map((taken) => ({ ...auditRowFor(taken), at: review.now })));
    review = applied.review;
  }
  function waitUntil(now: Date): StoredReview {
    review = { ...review, now };
    return review;
  }
  const isPending = () => review.row.status === "pending";
  const secondAt = () => Math.min(scene.seenAt + SECOND_APPROVAL_MS, review.row.deadline.getTime() - 1);

  take(creation(agent, review.row, undefined));
  while (isPending() && review.row.deadline.getTime() <= scene.seenAt)
    take(await timeOut(db, waitUntil(review.row.deadline)));

  const { arguments: edited, option, ...choice } = scene.decision;
  for (const role of scene.people) {
    const user = users.find((each) => each.role === role && countsIn(each, review.row.queue));
    if (!user || !isPending()) continue;
    const { row } = waitUntil(new Date(review.row.approvals.length ? secondAt() : scene.seenAt));
    const edit = edited && (await prepareEdit(db, review, JSON.stringify(edited)));
    const chosen = option === undefined ? undefined : row.options[option];
    take(decisionTransition(user, review, { ...choice, edit, option: chosen, confirmed: row.requiresConfirmation }));
  }

  const { row, now } = waitUntil(later(review.now, 200));
  if (row.status !== "decided") {
    const event = { action: "review.abort_delivered", data: { status: row.status } } as const;
    take({ by: agent, event, set: { abortDeliveredAt: now, agentLastSeenAt: now } });
    return { review, history };
  }

  const runs = row.tool !== null && row.decisionType !== "answer";
  const digest = (runs && row.argumentsDigest) || row.checksum;
  take({
    by: agent,
    event: { action: "review.resumed", data: { action: runs ? "run" : "continue", digest, version: row.version } },
    set: { status: "resumed", attemptId: randomUUID(), resumedAt: now, agentLastSeenAt: now },
  });
  if (scene.outcome === "unknown") {
    const at = waitUntil(later(now, HOUR_MS)).now.toISOString();
    take({
      by: TIMEOUT,
      event: { action: "review.outcome_unknown", data: { resumed_at: now.toISOString() } },
      set: { outcome: { status: "unknown", by: refOf(TIMEOUT), at, note: null } },
    });
  } else {
    const setPayload = { outcomeData: asWhole({ result: null, error: null }) };
    take({ ...finish(agent, waitUntil(later(now, WORK_MS)), scene.outcome, null), setPayload });
  }
  return { review, history };
}
