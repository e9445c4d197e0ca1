import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { runtime } from "@/lib/runtime";
import { deciderView } from "./decider-view";
import { noteAgentSeen } from "./last-seen";
import { presentReview } from "./present";
import { loadReview } from "./stored";
import type { Review } from "./types";
import { type Wait, whilePending } from "./waiting";

export async function getReview(caller: Caller, id: string, wait: Wait = { seconds: 0 }): Promise<Review> {
  authorize(caller, "review.read");
  let reader = caller;
  const stored = await whilePending(wait, async (current = caller) => {
    reader = current;
    return noteAgentSeen(reader, await loadReview(runtime().db, reader, id));
  });
  const review = presentReview(reader, stored);
  return reader.type === "agent" ? review : { ...review, ...(await deciderView(runtime().db, stored)) };
}
