import { readSeenArguments } from "@/lib/history/read-record";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson(async (user, request) => {
  const query = new URL(request.url).searchParams;
  return { arguments: await readSeenArguments(user, query.get("review") ?? "", query.get("digest") ?? "") };
});
