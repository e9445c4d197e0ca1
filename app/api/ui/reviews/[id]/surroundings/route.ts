import { readSurroundings } from "@/lib/reviews/queries/read-surroundings";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson<{ id: string }>((user, _request, { id }) => readSurroundings(user, id));
