import { signedInJson } from "@/app/session";
import { readRefusedReplies } from "@/lib/model/drafts/read-replies";

export const GET = signedInJson<{ id: string }>((user, _request, { id }) => readRefusedReplies(user, id));
