import { listStopped } from "@/lib/reviews/sessions/stop";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson((user) => listStopped(user));
