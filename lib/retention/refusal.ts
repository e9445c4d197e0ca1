import { Refusal } from "@/lib/errors";
import type { ReviewRow } from "@/lib/reviews/stored";

export function refuseIfPurged({ number, status, purgedAt }: Pick<ReviewRow, "number" | "status" | "purgedAt">): void {
  if (!purgedAt) return;
  const when = purgedAt.toISOString();
  throw new Refusal("purged", `Review #${number} is ${status}, and retention purged its payload at ${when}.`);
}
