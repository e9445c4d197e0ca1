// The second step that a review may ask of whoever decides it: a plain confirmation, or a passkey.
import type { PasskeyRef } from "@/db/types";
import { requestAssertion, requireAssertion } from "@/lib/accounts/passkeys/assertion";
import type { PasskeyRequest } from "@/lib/accounts/passkeys/types";
import type { Caller } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize, countsIn } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { confirmationRequired, versionConflict } from "@/lib/reviews/core/conflicts";
import type { Edit } from "@/lib/reviews/core/edit";
import { type DecisionRequest, decisionRequest } from "@/lib/reviews/requests";
import { loadReview, type ReviewRow } from "@/lib/reviews/store/read-review";
import type { DecisionInput } from "@/lib/reviews/types";

/** An edit that brings the call under a stricter rule meets that rule's step too, where it counts as an approval. */
export const asksFor = (
  step: "requiresConfirmation" | "requiresPasskey",
  user: Caller,
  row: ReviewRow,
  edit?: Edit,
): boolean => row[step] || (edit?.row[step] === true && countsIn(user, edit.row.queue ?? row.queue));

/** A rejection runs nothing, so it needs neither step. */
export function requireConfirmed(
  user: Caller,
  row: ReviewRow,
  request: DecisionRequest,
  edit?: Edit,
  passkey?: PasskeyRef,
): void {
  if (request.type === "reject") return;
  if (asksFor("requiresPasskey", user, row, edit) && !passkey)
    throw new Refusal(
      "passkey_required",
      `Review #${row.number} needs a passkey. Decide it on its page, in a browser.`,
    );
  if (asksFor("requiresConfirmation", user, row, edit) && !request.confirm) throw confirmationRequired();
}

/** Tells a retry of a decision from any other. */
export const digestOfRequest = (user: Caller, request: DecisionRequest): string =>
  digest(JSON.stringify([user.id, { ...request, summary_id: undefined }]));

/** The request's digest covers the user, the version, the type of decision and any edited arguments. */
const purposeOf = (user: Caller, row: ReviewRow, request: DecisionRequest): ["decide", ...string[]] => [
  "decide",
  row.id,
  row.argumentsDigest ?? row.checksum,
  digestOfRequest(user, request),
];

/** Asks for a passkey's signature that is good for this one decision. */
export async function requestPasskey(user: Caller, id: string, input: DecisionInput): Promise<PasskeyRequest> {
  authorize(user, "review.decide");
  const request = parseInput(decisionRequest, input);
  const { row } = await loadReview(runtime().db, user, id);
  if (row.version !== request.version) throw versionConflict(row);
  return requestAssertion(purposeOf(user, row, request), user.id);
}

/** The passkey that signed this decision. At another version there is none, and the decision is refused for that. */
export async function signingPasskey(user: Caller, id: string, request: DecisionRequest, answer: unknown) {
  const { row } = await loadReview(runtime().db, user, id);
  return row.version === request.version ? requireAssertion(answer, purposeOf(user, row, request), user.id) : undefined;
}
