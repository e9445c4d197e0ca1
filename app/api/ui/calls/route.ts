import { readCalls } from "@/lib/reviews/bulk/read-calls";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson((user, request) => readCalls(user, new URL(request.url).searchParams.getAll("id")));
