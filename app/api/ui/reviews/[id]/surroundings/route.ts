import { signedInJson } from "@/app/session";
import { readSurroundings } from "@/lib/reviews/queries/read-surroundings";

export const GET = signedInJson<{ id: string }>((user, _request, { id }) => readSurroundings(user, id));
