import { listGrants } from "@/lib/reviews/sessions/grants";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson((user, request) =>
  listGrants(user, Object.fromEntries(new URL(request.url).searchParams)),
);
