"use server";

import type { UserActor } from "@/lib/base/actors";
import { countsIn } from "@/lib/base/permissions";
import { requestSummary } from "@/lib/model/summaries/request";
import { decideMany } from "@/lib/reviews/bulk/decide-many";
import { requestPasskey } from "@/lib/reviews/decide/confirm";
import { decide } from "@/lib/reviews/decide/decide";
import { previewEdit } from "@/lib/reviews/decide/preview-edit";
import { revoke } from "@/lib/reviews/decide/revoke";
import { settle } from "@/lib/reviews/resume/settle";
import { lift } from "@/lib/reviews/triage/lift";
import { revealText } from "@/lib/reviews/triage/reveal";
import type { DecisionInput, JsonText, Review } from "@/lib/reviews/types";
import { asUser } from "@/web/action";

/** `movedTo` is the queue that the review has moved to, if the user can no longer see it there. */
const landing = (user: UserActor, { queue, status }: Review) => ({
  status,
  movedTo: countsIn(user, queue) ? null : queue,
});

export async function decideAction(id: string, input: DecisionInput, signed?: unknown) {
  return asUser(async (user) => landing(user, await decide(user, id, input, { signed })));
}

export async function requestPasskeyAction(id: string, input: DecisionInput) {
  return asUser((user) => requestPasskey(user, id, input));
}

export async function decideManyAction(input: Parameters<typeof decideMany>[1]) {
  return asUser((user) => decideMany(user, input));
}

/** The text comes inside an object, since React refuses a bare string of over a million characters. */
export async function previewEditAction(id: string, input: { arguments: JsonText }) {
  return asUser((user) => previewEdit(user, id, input.arguments));
}

export async function revokeAction(id: string, input: { version: number; note: string | null }) {
  return asUser(async (user) => landing(user, await revoke(user, id, input)));
}

export async function liftAction(id: string, input: { note: string | null; confirm: boolean }) {
  return asUser(async (user) => void (await lift(user, id, input)));
}

export async function settleAction(id: string, input: { status: "succeeded" | "failed"; note: string | null }) {
  return asUser(async (user) => void (await settle(user, id, input)));
}

export async function requestSummaryAction(id: string) {
  return asUser(async (user) => void (await requestSummary(user, id)));
}

export async function revealAction(id: string, part: "arguments" | "payload") {
  return asUser((user) => revealText(user, id, part));
}
