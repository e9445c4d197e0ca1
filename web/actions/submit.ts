"use server";

import { Refusal } from "@/lib/base/errors";
import { checkSubmission } from "@/lib/reviews/post/check";
import { submitReview } from "@/lib/reviews/post/create";
import { asUser } from "@/web/action";

/** The payload travels as a file even when it was pasted: a text field would have its line endings rewritten. */
async function readForm(form: FormData): Promise<[agent: string, body: Uint8Array]> {
  const [agent, payload] = [form.get("agent"), form.get("payload")];
  if (typeof agent !== "string" || !(payload instanceof Blob)) {
    throw new Refusal("invalid_request", "Choose an agent and give a payload.");
  }
  return [agent, new Uint8Array(await payload.arrayBuffer())];
}

export async function checkPayloadAction(form: FormData) {
  return asUser(async (user) => checkSubmission(user, ...(await readForm(form))));
}

export async function postPayloadAction(form: FormData) {
  return asUser(async (user) => {
    const { review, replayed } = await submitReview(user, ...(await readForm(form)));
    return { id: review.id, number: review.number, replayed };
  });
}
