import { signedInJson } from "@/app/session";
import { readState } from "@/lib/reviews/queries/read-state";

export const GET = signedInJson<{ id: string }>((user, _request, { id }) => readState(user, id));
