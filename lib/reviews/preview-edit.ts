import { z } from "zod";
import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";
import { needsConfirming, requireOffered } from "./decide";
import { countsIn } from "./decision";
import { prepareEdit } from "./edit";
import { inspectReview } from "./inspection";
import { loadReview } from "./stored";
import type { EditPreview, JsonText } from "./types";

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
    inspection: await inspectReview(db, review, edit.payload.arguments),
    rule: routing.rule,
    queue,
    risk,
    approvals: { have: Number(countsIn(user, queue)), needed: approvalsNeeded },
    requires_confirmation: needsConfirming(user, review.row, edit),
  };
}
