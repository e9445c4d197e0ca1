import { readBody } from "@/lib/reviews/queries/read-body";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson<{ id: string }>((user, _request, { id }) => readBody(user, id));
