import { type Client, loosen, quoted, type Table } from "@/db/catalog";
import type { TransactionSql } from "@/db/transaction";
import { unusable } from "./format";
import { clearJobs, JOBS, loadJobs } from "./jobs";
import type { Backup } from "./read";

/** Puts a backup's rows in the place of all that `tables` hold, and its jobs in the place of the waiting ones. Returns its checksum. */
export async function loadRows(
  client: TransactionSql,
  backup: Backup,
  tables: Table[],
  signal?: AbortSignal,
): Promise<string> {
  const names = tables.map(({ table }) => table);
  const tighten = await loosen(client, names);
  await client.unsafe(`truncate ${quoted(...names)}`);
  await clearJobs(client);

  const checksum = await backup.read(async ({ table, columns }, rows) => {
    const known = [...tables, JOBS].find((each) => each.table === table)?.columns;
    if (!columns.every((column) => known?.includes(column)))
      throw unusable(
        backup.file,
        `holds a table ${JSON.stringify(table)} that this version of Holdshort does not have in that form`,
      );
    const copyInto = (target: string) =>
      client.copyIn(`copy ${quoted(target)} (${quoted(...columns)}) from stdin`, rows, signal);
    await (table === JOBS.table ? loadJobs(client, copyInto) : copyInto(table));
  });
  await tighten();
  return checksum;
}

/**
 * Moves each sequence past all of the values given for it, so that a number which the replaced data used names nothing
 * else. After a restart, even `setval` is undone with its transaction.
 */
export async function advanceSequences(client: Client, ...states: Record<string, string>[]): Promise<void> {
  const highest = new Map<string, bigint>();
  for (const [name, value] of states.flatMap((state) => Object.entries(state)))
    if (BigInt(value) > (highest.get(name) ?? 0n)) highest.set(name, BigInt(value));
  for (const [name, value] of highest) {
    const [sequence] = await client`select to_regclass(${quoted(name)}) as found`;
    if (!sequence?.found) continue;
    await client.unsafe(`alter sequence ${quoted(name)} restart`);
    await client`select setval(${quoted(name)}::regclass, ${String(value)}::bigint)`;
  }
}
