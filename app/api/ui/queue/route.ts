import { signedInJson } from "@/app/session";
import { readQueue } from "@/lib/reviews/read-queue";
import { QUEUE_VIEWS } from "@/lib/reviews/types";

export const GET = signedInJson((user, request) => {
  const query = new URL(request.url).searchParams;
  const view = QUEUE_VIEWS.find((name) => name === query.get("view")) ?? "open";
  return readQueue(user, { view, cursor: query.get("cursor") ?? undefined });
});
