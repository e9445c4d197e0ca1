import { coveredCalls } from "@/lib/reviews/bulk/covered";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson<{ id: string }>((user, request, { id }) =>
  coveredCalls(user, id, { vary: new URL(request.url).searchParams.getAll("vary") }),
);
