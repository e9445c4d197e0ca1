"use server";

import { countsIn } from "@/lib/base/permissions";
import { assign } from "@/lib/reviews/triage/assign";
import { comment } from "@/lib/reviews/triage/comments";
import { extend } from "@/lib/reviews/triage/extend";
import { move } from "@/lib/reviews/triage/move";
import { asUser } from "@/web/action";

export async function assignAction(id: string, assignee: string | null) {
  return asUser(async (user) => void (await assign(user, id, { assignee })));
}

export async function commentAction(id: string, text: string) {
  return asUser(async (user) => void (await comment(user, id, { text })));
}

export async function extendAction(id: string, input: { deadline: string; note: string }) {
  return asUser(async (user) => void (await extend(user, id, input)));
}

/** Gives the queue that the review has moved to, if the user can no longer see it there. */
export async function moveAction(id: string, input: { queue: string; note: string }) {
  return asUser(async (user) => {
    const { queue } = await move(user, id, input);
    return countsIn(user, queue) ? undefined : queue;
  });
}
