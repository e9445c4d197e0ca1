import type { Queryable } from "@/db/client";
import type { PasskeyRef } from "@/db/types";
import { isReachable } from "@/lib/agents/reachable";
import type { Caller } from "@/lib/base/actors";
import { Refusal, refuseFields } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { traitsOf } from "@/lib/payloads/kinds";
import { answeredSecrets } from "@/lib/reviews/core/answered-secrets";
import { approvalBy, voidApprovals } from "@/lib/reviews/core/approvals";
import { currentSchemas, parseObject, requireValidArguments } from "@/lib/reviews/core/arguments";
import { versionConflict } from "@/lib/reviews/core/conflicts";
import { type Choice, decisionTransition } from "@/lib/reviews/core/decision-transition";
import { prepareEdit } from "@/lib/reviews/core/edit";
import { lastEditor } from "@/lib/reviews/core/editor";
import { secretsOf } from "@/lib/reviews/core/masked-copies";
import { presentReview } from "@/lib/reviews/core/present";
import { rejectIfDenied } from "@/lib/reviews/core/recheck";
import { refuseUnlessOpen } from "@/lib/reviews/core/time-out";
import { advance, changeReview, type Transition } from "@/lib/reviews/core/transition";
import { isAgent } from "@/lib/reviews/post/admit";
import { type DecisionRequest, decisionRequest } from "@/lib/reviews/requests";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import { shownOptions, unmasked } from "@/lib/reviews/store/secrets";
import type { DecisionInput, DecisionType, Option, Review } from "@/lib/reviews/types";
import { digestOfRequest, requireConfirmed, signingPasskey } from "./confirm";
import { passWaiting, prepareGrant } from "./give-grant";
import { previewSeen } from "./preview-seen";
import { summarySeen } from "./summary-seen";

export const OWN_REQUEST = "The agent is acting for you here, so someone else has to approve it.";

export const isOwnRequest = (user: Caller, row: ReviewRow, type: DecisionType): boolean =>
  (type === "approve" || type === "edit") && user.type === "user" && user.email === row.requestedBy;

export function requireOffered(user: Caller, row: ReviewRow, type: DecisionType): void {
  if (!row.allowedDecisions.includes(type)) {
    const detail = `This review takes only: ${row.allowedDecisions.join(", ")}`;
    throw refuseFields("decision_not_allowed", "That decision is not offered", [{ pointer: "/type", detail }]);
  }
  if (isOwnRequest(user, row, type)) throw new Refusal("own_request", OWN_REQUEST);
}

const isRetry = ({ status, decisionDigest, approvals }: ReviewRow, digest: string): boolean =>
  status !== "withdrawn" &&
  status !== "expired" &&
  (decisionDigest === digest || approvals.some((each) => each.requestDigest === digest));

const badField = (field: string, detail: string) =>
  refuseFields("invalid_request", "The decision is not valid", [{ pointer: `/${field}`, detail }]);

function chosenOption(row: ReviewRow, id: string): Option {
  const option = row.options[shownOptions(row).findIndex((shown) => shown.id === id)];
  if (!option) throw badField("option", "Not one of this review's options");
  return option;
}

/** A requeue, and the release of a snapshot that names its receiver, go only to an agent that can collect them. */
async function requireReceiver(db: Queryable, row: ReviewRow, { type, to_agent }: DecisionRequest): Promise<void> {
  if (type !== "requeue" && type !== "approve") return;
  const name = type === "requeue" ? (to_agent ?? row.agent) : row.toAgent;
  if (name === null) return;
  const field = type === "requeue" ? "to_agent" : "type";
  if (type === "requeue" && traitsOf(row).handsOnState && name !== row.agent)
    throw badField(field, "A snapshot goes back to its sender");
  if (!(await isAgent(db, name))) throw badField(field, "No agent has this name");
  if (!(await isReachable(db, name))) throw badField(field, `${name} has no live key, so it could not collect this`);
}

async function checkChoice(
  db: Queryable,
  user: Caller,
  review: StoredReview,
  request: DecisionRequest,
  passkey: PasskeyRef | undefined,
): Promise<Choice> {
  const { row, payload } = review;
  const { type, note, context, answer, to_agent } = request;
  const option = request.option ? chosenOption(row, request.option) : undefined;
  await requireReceiver(db, row, request);
  const edit = request.arguments == null ? undefined : await prepareEdit(db, review, request.arguments);
  if (type === "approve" && traitsOf(row).runsTool && row.reopening) {
    // The schema may be what changed.
    requireValidArguments(parseObject(unmasked(payload.arguments)), await currentSchemas(db, review));
  }
  requireConfirmed(user, row, request, edit, passkey);
  const secrets = edit?.secrets ?? [...answeredSecrets(review, answer), ...(await secretsOf(db, review))];
  const summary = request.summary_id ? summarySeen(review, request.summary_id) : undefined;
  return {
    type,
    note,
    context,
    answer,
    option,
    edit,
    editedBy: type === "approve" ? await lastEditor(db, review) : undefined,
    secrets,
    summary,
    toAgent: to_agent,
    confirmed: request.confirm === true,
    passkey,
  };
}

interface DecideOptions {
  bulk?: boolean;
  /** The browser's answer to `requestPasskey`. */
  signed?: unknown;
}

/** One decision wins. A retry of it gets the review again; any other is told who decided what. */
export async function decide(
  user: Caller,
  id: string,
  input: DecisionInput,
  { bulk = false, signed }: DecideOptions = {},
): Promise<Review> {
  authorize(user, "review.decide");
  const request = parseInput(decisionRequest, input);
  const requestDigest = digestOfRequest(user, request);
  const passkey = signed ? await signingPasskey(user, id, request, signed) : undefined;

  async function step(review: StoredReview, db: Queryable): Promise<Transition | null> {
    const { row } = review;
    if (isRetry(row, requestDigest)) return null;
    const tooLate = await refuseUnlessOpen(db, review);
    if (tooLate) return tooLate;
    if (request.version !== row.version) throw versionConflict(row);
    requireOffered(user, row, request.type);
    if (request.type === "approve" && approvalBy(user, row)) return null;
    const denied = request.type === "approve" && (await rejectIfDenied(db, review));
    if (denied) return denied;
    const choice = await checkChoice(db, user, review, request, passkey);
    // A list and a Slack message show the call without its preview.
    const isShownWhole = !bulk && user.type === "user" && user.via !== "slack";
    const preview = isShownWhole ? await previewSeen(review, (choice.edit?.row ?? row).argumentsDigest) : undefined;
    const grant = request.grant && (await prepareGrant(db, user, review, request.grant));
    const marks = grant && { granted: grant.granted };
    return {
      ...decisionTransition(user, review, { ...choice, requestDigest, bulk, preview, marks }),
      alongside: grant?.store,
    };
  }

  const decided = await changeReview(user, id, async (review, db) => {
    const voiding = await voidApprovals(db, review);
    const decision = await step(advance({ review, steps: [] }, voiding).review, db);
    return voiding ? { ...voiding, next: () => decision } : decision;
  });
  const given = decided.row.decision?.granted;
  if (given && request.grant) await passWaiting(user, given.id, request.grant.include);
  return presentReview(user, decided);
}
