import { seal } from "@/lib/audit/chain/seal";
import { runtime } from "@/lib/base/runtime";
import { catchUp } from "@/lib/events/follow";
import { until } from "./server";

/** Seals the audit rows that are committed by now, and has the follower handle them, here or in a running server. */
export async function untilFollowed(follower) {
  const sql = runtime().db.$client;
  const [{ last }] = await sql`select max(id) as last from audit`;
  const isPast = async () => {
    await seal();
    await catchUp(follower);
    const behind = await sql`
      select from audit left join audit_seals on audit_id = id, followers
      where id <= ${last} and name = ${follower.name} and coalesce(audit_seals.position > followers.position, true)`;
    return behind.length === 0;
  };
  await until(isPast, "the follower");
}
