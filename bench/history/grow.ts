import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openSql, type Sql } from "@/db/sql";
import { seal } from "@/lib/audit/chain/seal";
import { claimDatabase } from "@/lib/base/keyring/claim-database";
import { closeRuntime, openRuntime } from "@/lib/base/runtime";
import { writePast } from "@/server/demo/past/write-past";
import type { Install } from "@/test/server";
import { COPIED, copyDay, keepSamples } from "./copy-day";
import { addCast, BACKLOG, planDay, postBacklog } from "./sample-day";

const APPEND_ONLY = ["audit", "audit_seals"];

async function forgetHistory(sql: Sql): Promise<void> {
  const guards = await sql<{ of: string; name: string }[]>`
    select tgrelid::regclass::text as of, tgname as name from pg_trigger
    where tgrelid = any (${APPEND_ONLY}::regclass[]) and not tgisinternal`;
  // One message is one transaction, so the triggers are never seen to be off.
  await sql.unsafe(`
    ${guards.map(({ of, name }) => `alter table ${of} disable trigger ${name};`).join("")}
    truncate ${COPIED}, audit_seals, audit_heads, sealer_progress, alerts restart identity cascade;
    ${guards.map(({ of, name }) => `alter table ${of} enable always trigger ${name};`).join("")}`);
}

/** Building an index, or checking a foreign key, is far quicker once at the end than for each row. Returns that step. */
async function dropIndexes(sql: Sql): Promise<() => Promise<void>> {
  const parts = await sql<{ drop: string; make: string }[]>`
    select 'drop index ' || indexrelid::regclass as drop, pg_get_indexdef(indexrelid) as make from pg_index
    where indrelid = any (${COPIED}::regclass[]) and not exists (select from pg_constraint where conindid = indexrelid)
    union all
    select format('alter table %s drop constraint %I', conrelid::regclass, conname),
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    from pg_constraint where conrelid = any (${COPIED}::regclass[]) and contype = 'f'`;
  for (const { drop } of parts) await sql.unsafe(drop);
  return async () => {
    for (const { make } of parts) await sql.unsafe(make);
    await sql`analyze`;
  };
}

/**
 * Gives an install a sealed history of `toCount` reviews, or a few more, of which BACKLOG are pending. A larger one
 * reaches further back, and numbers must rise with time, so it replaces the reviews and audit rows that were there.
 * The install needs a database of its own on a server, and must not be serving.
 */
export async function growHistory(install: Install, toCount: number): Promise<void> {
  const { databaseUrl } = install;
  if (!databaseUrl) throw new Error("A history needs an install on TEST_DATABASE_URL.");
  await install.runJson(["migrate"]);
  const secret = readFileSync(join(install.dataFolder, "secret"), "utf8").trim();
  openRuntime({ databaseUrl, secret, publicUrl: "http://127.0.0.1", rateLimit: 1, logTo: { write() {} } });
  const settings = { jit: "off", work_mem: "256MB", maintenance_work_mem: "512MB", synchronous_commit: "off" };
  const sql = openSql(databaseUrl, { settings });
  try {
    const now = new Date();
    await addCast();
    await forgetHistory(sql);
    await writePast(planDay(now));
    await keepSamples(sql);
    await forgetHistory(sql);
    const rebuildIndexes = await dropIndexes(sql);
    await copyDay(sql, toCount - BACKLOG, now);
    await Promise.all([rebuildIndexes(), seal()]);
    await postBacklog();
    await seal();
    // This release wrote every row, so the server has none to mask again.
    await claimDatabase();
    await sql`update install set remasked_from = 0`;
    await sql`vacuum analyze`;
  } finally {
    await Promise.all([sql.end(), closeRuntime()]);
  }
}
