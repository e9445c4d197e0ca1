import { eq } from "drizzle-orm";
import type { z } from "zod";
import type { Queryable } from "@/db/client";
import { grants } from "@/db/schema";
import type { Caller } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { refOf } from "@/lib/base/system-actors";
import { endGrants } from "@/lib/grants/end";
import { approvalBy } from "@/lib/reviews/core/approvals";
import { parseObject, proposalOf } from "@/lib/reviews/core/arguments";
import { alreadyResumed, conflict, versionConflict } from "@/lib/reviews/core/conflicts";
import { undoEdits } from "@/lib/reviews/core/edit";
import { isEdited } from "@/lib/reviews/core/editor";
import { maskAbout, secretsOf } from "@/lib/reviews/core/masked-copies";
import { presentReview } from "@/lib/reviews/core/present";
import { movedBy, reopened } from "@/lib/reviews/core/reopen";
import { matchAgain } from "@/lib/reviews/core/reroute";
import { refuseUnlessOpen } from "@/lib/reviews/core/time-out";
import { changeReview, type Transition } from "@/lib/reviews/core/transition";
import { revokeRequest } from "@/lib/reviews/requests";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { Review, Revocable } from "@/lib/reviews/types";
import { reopenPassedBy } from "./take-back-grant";

const takeBackDigest = (user: Caller) => digest(JSON.stringify([user.id, "revoke"]));

/** What a revocation by this user would take back. `isEdited`: the arguments are not those that the agent proposed. */
export function revocableBy(user: Caller, row: ReviewRow, isEdited: boolean): Revocable | null {
  const { status, decision } = row;
  if (status === "pending") {
    const own = approvalBy(user, row);
    if (own && !(own.edited && isEdited)) return "approval";
    // A repeated request to take back an approval must not go on to undo a colleague's edit.
    return isEdited && row.decisionDigest !== takeBackDigest(user) ? "edit" : null;
  }
  if (row.attemptId !== null || row.purgedAt) return null;
  const isUncollectedRejection = status === "rejected" && decision?.by.type === "user" && !row.abortDeliveredAt;
  if (status === "decided" || isUncollectedRejection) return "decision";
  return row.halting ? "ending" : null;
}

const isRetry = (user: Caller, { status, reopening, decisionDigest }: ReviewRow): boolean =>
  status === "pending" &&
  (decisionDigest === takeBackDigest(user) ||
    (decisionDigest === null && reopening?.reason === "revoked" && reopening.by.id === user.id));

function whyNotRevocable({ number, status, decision, abortDeliveredAt }: ReviewRow): string {
  if (status === "pending") return `Review #${number} is pending, and has no approval of yours to take back.`;
  if (status !== "rejected") return `Review #${number} is ${status}, so there is nothing to revoke.`;
  if (decision?.stopped_by)
    return `Review #${number} was rejected by a stop of its run. Start the run, and the agent can ask again.`;
  if (decision?.by.type === "policy") return `A rule denied review #${number}, and no person can overrule it.`;
  return `The rejection of review #${number} ${abortDeliveredAt ? "has been collected by the agent" : "is final"}.`;
}

const proposalIn = ({ payload }: StoredReview) => proposalOf(parseObject(unmasked(payload.payload)));

/** The other approvals stand, and so do the version and the deadline. */
function takeBack(user: Caller, { row }: StoredReview, note: string | null): Transition {
  return {
    by: user,
    event: { action: "review.revoked", data: { was: row.status, decision: "approve", note, version: row.version } },
    set: { approvals: row.approvals.filter(({ by }) => by.id !== user.id), decisionDigest: takeBackDigest(user) },
  };
}

/**
 * The proposal gets its own route again if an edit led to another. If not, escalations and moves hold. A proposal that
 * is denied by now has no route to return to, and cannot be approved.
 */
async function backToProposal(db: Queryable, review: StoredReview) {
  const undone = undoEdits(review);
  const { route } = await matchAgain(db, review, proposalIn(review), await secretsOf(db, review), true);
  const { rule, reason } = review.row.routing;
  const stays = route.routing.effect === "deny" || (route.routing.rule === rule && route.routing.reason === reason);
  return stays ? undone : { ...undone, row: { ...undone.row, ...route, escalated: false } };
}

async function reopen(db: Queryable, user: Caller, review: StoredReview, note: string | null): Promise<Transition> {
  const { row, payload, now } = review;
  const undone = isEdited(review) ? await backToProposal(db, review) : null;
  const proposed = { row: { ...row, ...undone?.row }, payload: { ...payload, ...undone?.payload }, now };
  const why = { reason: "revoked" as const, by: refOf(user), note, stale: [] };
  const set = { ...undone?.row, ...(await reopened(db, proposed, why)) };
  const given = row.decision?.granted;
  const decision = row.status === "pending" ? "edit" : (row.decision?.type ?? null);
  const data = {
    was: row.status,
    decision,
    note,
    version: set.version,
    ...(undone && { undone: undone.changes, arguments_digest: undone.row.argumentsDigest }),
    ...movedBy(set, row),
  };
  return {
    by: user,
    event: { action: "review.revoked", data },
    set,
    setPayload: undone?.payload,
    alongside: given && ((tx) => endGrants(tx, user, eq(grants.id, given.id), "revoked")),
  };
}

/**
 * Takes back the user's own approval of a pending review, an edit, or a decision that no agent has collected. It also
 * reopens an ended review that still halts its task. A review that is reopened holds the agent's proposal again,
 * and a grant that was given with its approval ends.
 */
export async function revoke(user: Caller, id: string, input: z.input<typeof revokeRequest>): Promise<Review> {
  authorize(user, "review.decide");
  const request = parseInput(revokeRequest, input);

  let grantId: string | undefined;
  const revoked = await changeReview(user, id, async (review, db) => {
    const { row } = review;
    if (row.attemptId !== null) throw alreadyResumed(row);
    const revocable = revocableBy(user, row, row.status === "pending" && isEdited(review));
    if (!revocable && isRetry(user, row)) return null;
    if (!revocable) throw conflict("not_revocable", row, whyNotRevocable(row));
    const tooLate = row.status === "pending" && (await refuseUnlessOpen(db, review));
    if (tooLate) return tooLate;
    if (request.version && request.version !== row.version) throw versionConflict(row);
    grantId = row.decision?.granted?.id;
    const note = await maskAbout(db, review, request.note);
    return revocable === "approval" ? takeBack(user, review, note) : reopen(db, user, review, note);
  });
  if (grantId) await reopenPassedBy(user, grantId);
  return presentReview(user, revoked);
}
