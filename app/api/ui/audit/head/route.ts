import { exportHead } from "@/lib/audit/chain/kept-heads";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson((user) => exportHead(user));
