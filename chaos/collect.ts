import { setTimeout as sleep } from "node:timers/promises";
import type { AuditRow, History, StoredReview } from "./history";
import type { Stack } from "./stack";

/** After a crash, a notice is promised within a minute. */
const STALL_MS = 60_000;

/** Waits until every notice is sent and every audit row sealed, or nothing has moved for so long that the rest are stuck. */
export async function drain({ database }: Stack, stopping: AbortSignal): Promise<void> {
  let [fewest, movedAt] = [Infinity, Date.now()];
  while (fewest > 0 && Date.now() - movedAt < STALL_MS && !stopping.aborted) {
    const [row] = await database.query<{ due: number }>(
      `select ((select count(*) from deliveries where state in ('queued', 'retrying'))
        + (select count(*) from audit) - (select position from followers where name = 'notifications'))::int as due`,
    );
    if (row && row.due < fewest) [fewest, movedAt] = [row.due, Date.now()];
    if (fewest > 0) await sleep(500);
  }
}

async function verifyChain({ install }: Stack): Promise<History["chain"]> {
  const { code, stdout, stderr } = await install.run(["audit", "verify", "--json"]);
  return { whole: code === 0, rows: code === 0 ? JSON.parse(stdout).rows : 0, report: (stdout + stderr).trim() };
}

const occurrences = (phrase: string, log: string) => log.split(phrase).length - 1;

/** What the database holds in the end, read from its tables and not through the product. */
export async function collect(stack: Stack): Promise<Partial<History>> {
  const { query } = stack.database;
  const reviews = await query<StoredReview>(`
    select id, correlation_id as key, status, arguments, decision_type, decided_by, attempt_id,
      outcome_status as outcome, abort_delivered_at is not null as abort_delivered
    from reviews left join payloads on review_id = id`);
  const audit = await query<AuditRow>(`
    select review_id, action, case actor_type when 'user' then actor_name else actor_type end as actor
    from audit order by id`);
  return {
    reviews,
    audit,
    chain: await verifyChain(stack),
    recoveries: occurrences("automatic recovery in progress", stack.database.log()),
    strayPackets: occurrences("when not linked", stack.pooler.log()),
  };
}
