import { sql } from "drizzle-orm";
import { audit, auditSeals } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { ChainCheck, MAX_FAULTS } from "./check";
import { slippedIn, unsealed } from "./faults";
import { signerOf, vouchedKeys } from "./keys";
import { readExtent, readLinks } from "./read";
import { LAST_DRAWN_ID } from "./seal";
import type { Fault, Head, Progress, Verdict } from "./types";

const BATCH = sql.raw("50000");

type Stray = { id: string; closed: boolean };

/** The faults of rows with no seal, a range of ids at a time. A row that is only waiting for the sealer has none. */
async function* findStrays(settledId: number): AsyncGenerator<Fault[]> {
  const { db } = runtime();
  for (let after = sql`true`; ; ) {
    const [batch] = await db.execute<{ first: string | null; last: string }>(
      sql`select min(id) as first, max(id) as last from (select id from ${audit} where ${after} order by id limit ${BATCH}) as ids`,
    );
    if (!batch?.first) return;
    const within = sql`between ${batch.first}::bigint and ${batch.last}::bigint`;
    const strays = await db.execute<Stray>(sql`
      select id, closed from (
        select id from ${audit} where id ${within} except select audit_id from ${auditSeals} where audit_id ${within}
      ) as stray, lateral (select id <= ${settledId}::bigint or id > ${LAST_DRAWN_ID} as closed) as verdict
      where closed or (select min(at) from ${audit} where audit.id = stray.id) < now() - interval '1 minute'
      order by id limit ${MAX_FAULTS}`);
    yield strays.map(({ id, closed }) => (closed ? slippedIn(id) : unsealed(id)));
    after = sql`id > ${batch.last}::bigint`;
  }
}

async function* steps(kept: Head[]): AsyncGenerator<Progress, Verdict> {
  const extent = await readExtent();
  const keys = vouchedKeys(signerOf(runtime().secret).publicKey, extent.handovers);
  const check = new ChainCheck(keys, extent.head, kept);
  const progress = () => ({ checked: check.rows, total: Math.max(check.rows, check.head?.position ?? 0) });
  for await (const links of readLinks(extent)) {
    for (const link of links) check.add(link);
    yield progress();
  }

  const strays: Fault[] = [];
  for await (const found of findStrays(check.head?.settled_id ?? 0)) {
    // All that follow the first unsealed row are unsealed for the same reason.
    for (const fault of found) if (fault.kind !== "unsealed" || strays.at(-1)?.kind !== "unsealed") strays.push(fault);
    if (strays.length >= MAX_FAULTS) break;
    yield progress();
  }
  return check.finish(strays);
}

/** Checks the whole history, a short step at a time, and changes nothing. `kept` are heads from outside the database. */
export function verifyInSteps(actor: Actor, kept: Head[] = []): AsyncGenerator<Progress, Verdict> {
  authorize(actor, "audit.verify");
  return steps(kept);
}

export async function verifyChain(actor: Actor, kept: Head[] = [], stopping?: AbortSignal): Promise<Verdict> {
  for (const steps = verifyInSteps(actor, kept); ; stopping?.throwIfAborted()) {
    const step = await steps.next();
    if (step.done) return step.value;
  }
}
