import { isDeepStrictEqual } from "node:util";
import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Queryable } from "@/db/client";
import { healthSettings } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { asTypedNumber } from "@/lib/base/json/typed-number";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { DEFAULT_THRESHOLDS, type Thresholds } from "./types";

const typed = (schema: z.ZodNumber) => z.preprocess(asTypedNumber, schema).optional();

const between = (min: number, max: number) => z.number(`Enter a number from ${min} to ${max}`).min(min).max(max);

const request = z.strictObject({
  // One task may ask several times, so this rate can pass 100.
  clarifications: typed(between(0, 1000)),
  answers: typed(between(0, 100)),
  validation: typed(between(0, 100)),
  snapshot_size: typed(between(1.1, 1000)),
  minimum_sample: typed(between(2, 100_000).int("Enter a whole number")),
});

export async function readThresholds(db: Queryable): Promise<Thresholds> {
  const [row] = await db.select().from(healthSettings);
  return { ...DEFAULT_THRESHOLDS, ...row?.thresholds };
}

/** One that is left out keeps its value. */
export async function setThresholds(actor: Actor, input: unknown): Promise<Thresholds> {
  authorize(actor, "install.configure");
  const changes = parseInput(request, input);
  return runtime().db.transaction(async (tx) => {
    // There may be no row to lock yet.
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('holdshort thresholds'))`);
    const from = await readThresholds(tx);
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    const thresholds = { ...from, ...Object.fromEntries(given) };
    if (isDeepStrictEqual(from, thresholds)) return from;
    await tx
      .insert(healthSettings)
      .values({ thresholds })
      .onConflictDoUpdate({ target: healthSettings.id, set: { thresholds } });
    await recordAudit(tx, actor, { action: "thresholds.changed", data: { from, to: thresholds } });
    return thresholds;
  });
}
