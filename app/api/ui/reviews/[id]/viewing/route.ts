import { markViewing } from "@/lib/reviews/triage/viewers";
import { signedInJson } from "@/web/signed-in";

/** Not a server action, since a page sends those one at a time and a decision would wait behind it. */
export const PUT = signedInJson<{ id: string }>((user, _request, { id }) => markViewing(user, id));
