import { z } from "zod";
import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";
import { requireOffered } from "./decide";
import { prepareEdit } from "./edit";
import { loadReview } from "./stored";
import type { Change, JsonText } from "./types";

/** What an edit would change. It is checked as the edit itself would be, and nothing is stored. */
export async function previewEdit(user: Caller, id: string, argumentsText: JsonText): Promise<Change[]> {
  authorize(user, "review.decide");
  const { db } = runtime();
  const review = await loadReview(db, user, id);
  requireOffered(user, review.row, "edit");
  return (await prepareEdit(db, review, parseInput(z.string(), argumentsText))).changes;
}
