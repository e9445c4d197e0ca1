import { signedInJson } from "@/app/session";
import { readCalls } from "@/lib/reviews/queries/read-calls";

export const GET = signedInJson((user, request) => readCalls(user, new URL(request.url).searchParams.getAll("id")));
