"use server";

import { asUser } from "@/app/action";
import { decide } from "@/lib/reviews/decide";
import { previewEdit } from "@/lib/reviews/preview-edit";
import { revealText } from "@/lib/reviews/reveal";
import { revoke } from "@/lib/reviews/revoke";
import { settle } from "@/lib/reviews/settle";
import type { DecisionInput, JsonText } from "@/lib/reviews/types";
import { requestSummary } from "@/lib/summaries/request";

export async function decideAction(id: string, input: DecisionInput) {
  return asUser(async (user) => void (await decide(user, id, input)));
}

export async function previewEditAction(id: string, argumentsText: JsonText) {
  return asUser(async (user) => (await previewEdit(user, id, argumentsText)).changes);
}

export async function revokeAction(id: string, input: { version: number; note: string | null }) {
  return asUser(async (user) => void (await revoke(user, id, input)));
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
