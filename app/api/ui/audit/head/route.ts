import { exportHead } from "@/lib/audit/chain/kept-heads";
import { signedInJson } from "@/web/session";

export const GET = signedInJson((user) => exportHead(user));
