import { listReplies } from "@/lib/accounts/saved-replies";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson((user) => listReplies(user));
