import { sessionIdFrom } from "@/components/labels/session-address";
import { readSession } from "@/lib/reviews/queries/read-session";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson((user, request) => {
  const { id = "", ...rest } = Object.fromEntries(new URL(request.url).searchParams);
  return readSession(user, { ...rest, id: sessionIdFrom(id) });
});
