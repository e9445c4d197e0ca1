import { signedInJson } from "@/app/session";
import { readBody } from "@/lib/reviews/queries/read-body";

export const GET = signedInJson<{ id: string }>((user, _request, { id }) => readBody(user, id));
