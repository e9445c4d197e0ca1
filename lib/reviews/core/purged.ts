import { Refusal } from "@/lib/base/errors";
import type { ReviewRow } from "@/lib/reviews/store/read-review";

export function refuseIfPurged({ number, status, purgedAt }: Pick<ReviewRow, "number" | "status" | "purgedAt">): void {
  if (!purgedAt) return;
  const when = purgedAt.toISOString();
  throw new Refusal("purged", `Review #${number} is ${status}, and its payload was purged at ${when}.`);
}
