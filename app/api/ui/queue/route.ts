import { readWholeTurns } from "@/lib/reviews/queries/read-whole-turns";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson((user, request) =>
  readWholeTurns(user, Object.fromEntries(new URL(request.url).searchParams)),
);
