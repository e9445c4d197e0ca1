import { useQueryState } from "nuqs";
import { useEffect, useEffectEvent } from "react";
import { toast } from "sonner";
import { callAction } from "@/components/browser/requests";
import { reviewAsTestAction } from "@/web/actions/policy";
import { addTest, type Edit } from "./edits";
import type { Outline } from "./outline";

/** Adds the review that the address names to the working copy's tests. True meanwhile, when the copy must take no edits. */
export function useTestFromLink(
  outline: Outline | null,
  onEdit: (edit: Edit) => void,
  onProblem: (problem: string) => void,
): boolean {
  const [reviewId, setReviewId] = useQueryState("test");
  const add = useEffectEvent(async (id: string) => {
    const made = await callAction(() => reviewAsTestAction(id));
    void setReviewId(null);
    if (!made.ok) return onProblem(`The test was not added. ${made.message}`);
    if (!outline) return onProblem("The test was not added. Mend or discard your working copy, then try again.");
    if (!outline.tests.some(({ name }) => name === made.value.name)) onEdit(addTest(made.value));
    toast("The test is in your working copy. Apply the policy to keep it.");
  });
  useEffect(() => {
    if (reviewId !== null) void add(reviewId);
  }, [reviewId]);
  return reviewId !== null;
}
