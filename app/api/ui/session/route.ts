import { signedInJson } from "@/app/session";
import { sessionIdFrom } from "@/components/session/address";
import { readSession } from "@/lib/reviews/queries/read-session";

export const GET = signedInJson((user, request) => {
  const { id = "", ...rest } = Object.fromEntries(new URL(request.url).searchParams);
  return readSession(user, { ...rest, id: sessionIdFrom(id) });
});
