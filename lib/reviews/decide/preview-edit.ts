import { z } from "zod";
import type { Caller } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize, countsIn } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { prepareEdit } from "@/lib/reviews/core/edit";
import { inspectReview } from "@/lib/reviews/core/inspection";
import { loadReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { EditPreview, JsonText } from "@/lib/reviews/types";
import { asksFor } from "./confirm";
import { requireOffered } from "./decide";

/** What an edit would change. It is checked as the edit itself would be, and nothing is stored. */
export async function previewEdit(user: Caller, id: string, argumentsText: JsonText): Promise<EditPreview> {
  authorize(user, "review.decide");
  const { db } = runtime();
  const review = await loadReview(db, user, id);
  requireOffered(user, review.row, "edit");
  const edit = await prepareEdit(db, review, parseInput(z.string(), argumentsText));
  const { queue, risk, approvalsNeeded, routing } = { ...review.row, ...edit.row };
  return {
    changes: edit.changesForDecider,
    inspection: await inspectReview(db, review, unmasked(edit.payload.arguments)),
    rule: routing.rule,
    queue,
    risk,
    approvals: { have: Number(countsIn(user, queue)), needed: approvalsNeeded },
    requires_confirmation: asksFor("requiresConfirmation", user, review.row, edit),
    confirm_with: asksFor("requiresPasskey", user, review.row, edit) ? "passkey" : null,
  };
}
