import { readRefusedReplies } from "@/lib/model/drafts/read-replies";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson<{ id: string }>((user, _request, { id }) => readRefusedReplies(user, id));
