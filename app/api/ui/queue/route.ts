import { signedInJson } from "@/app/session";
import { readWholeTurns } from "@/lib/reviews/queries/read-whole-turns";

export const GET = signedInJson((user, request) =>
  readWholeTurns(user, Object.fromEntries(new URL(request.url).searchParams)),
);
