import { signedInJson } from "@/app/session";
import { exportHead } from "@/lib/audit/chain/kept-heads";

export const GET = signedInJson((user) => exportHead(user));
