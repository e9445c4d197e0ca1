import { signedInJson } from "@/app/session";
import { readQueue } from "@/lib/reviews/read-queue";

export const GET = signedInJson((user, request) =>
  readQueue(user, Object.fromEntries(new URL(request.url).searchParams)),
);
