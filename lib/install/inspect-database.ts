import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { findSettingFault, type SettingFault } from "@/db/connection-settings";
import { runtime } from "@/lib/base/runtime";
import { findWriteFault, type WriteFault } from "./write-fault";

const NOTIFY_TIMEOUT_MS = 2000;

export interface DatabaseFacts {
  major: number;
  encoding: string;
  writeFault: WriteFault | null;
  settingFault: SettingFault | null;
  /** Holdshort's own, except behind a pooler. */
  isolation: string;
  mayCreate: boolean;
  /** Those of the settings that make a commit last which are off. */
  unsafeSettings: string[];
  freeConnections: number;
  /** How far its clock is from this machine's, at the least. */
  clockGapSeconds: number;
}

/** Needs none of Holdshort's tables. */
export async function inspectDatabase(): Promise<DatabaseFacts> {
  const client = runtime().db.$client;
  const faults = { writeFault: await findWriteFault(client), settingFault: await findSettingFault(client) };
  const asked = Date.now();
  const [row] = await client<(Omit<DatabaseFacts, "writeFault" | "sessionFault"> & { now: number })[]>`
    select
      current_setting('server_version_num')::int / 10000 as major,
      current_setting('server_encoding') as encoding,
      current_setting('default_transaction_isolation') as isolation,
      has_database_privilege(current_database(), 'create') and has_schema_privilege('public', 'create') as "mayCreate",
      array(
        select name from pg_settings
        where name in ('fsync', 'full_page_writes', 'synchronous_commit') and setting = 'off' order by name
      ) as "unsafeSettings",
      current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
        - (select sum(numbackends)::int from pg_stat_database) as "freeConnections",
      extract(epoch from clock_timestamp())::float8 * 1000 as now`;
  if (!row) throw new Error("The database gave no row.");
  const { now, ...facts } = row;
  return { ...facts, ...faults, clockGapSeconds: Math.max(0, now - Date.now(), asked - now) / 1000 };
}

/** Whether a NOTIFY from one connection reaches a listener on another. It uses a topic that nothing else does. */
export async function notifyWorks(): Promise<boolean> {
  const client = runtime().db.$client;
  const topic = `holdshort_doctor_${randomUUID().slice(0, 8)}`;
  let hear = () => {};
  const heard = new Promise<boolean>((resolve) => {
    hear = () => resolve(true);
  });
  const { unlisten } = await client.listen(topic, hear);
  await client.notify(topic, "");
  return Promise.race([heard, sleep(NOTIFY_TIMEOUT_MS, false, { ref: false })]).finally(unlisten);
}

/** Those of the tables that must be append-only whose trigger is missing or not always in force. */
export async function unguardedTables(): Promise<string[]> {
  const rows = await runtime().db.$client<{ name: string }[]>`
    select name from unnest(array['audit', 'audit_seals']) as name
    where not exists (
      select from pg_trigger where tgrelid = to_regclass(name) and tgname = name || '_is_append_only' and tgenabled = 'A')`;
  return rows.map(({ name }) => name);
}
