// Starting and committing a statement costs more than the row that it is for, in PostgreSQL and in the driver alike.
// So the requests that want the same statement in one turn of the event loop share it. One that is alone waits for none.
import type { Queryable } from "./client";

const MAX_ITEMS = 100;
const MAX_CHARACTERS = 500_000;

/** Bad data, a broken constraint, a deadlock or a passed limit: the statement was undone, and one item may be to blame. */
const MAY_BE_ONE_ITEM = /^(22|23|40|54)...$/;

/** A lost race, behind a pooler where the default isolation is stricter than read committed. The statement was undone. */
const LOST_RACE = "40001";

interface Entry {
  json: string;
  resolve(row: unknown[] | undefined): void;
  reject(error: unknown): void;
}

interface Batch {
  entries: Entry[];
  characters: number;
}

/** By statement, the batch that is still taking items. */
const gathering = new WeakMap<Queryable, Map<string, Batch>>();

async function send(db: Queryable, text: string, entries: Entry[]): Promise<void> {
  try {
    const items = `[${entries.map(({ json }) => json).join()}]`;
    const rows = await db.$client.arrays(text, [items], { prepare: true });
    for (const row of rows) entries[Number(row.pop()) - 1]?.resolve(row);
    for (const { resolve } of entries) resolve(undefined);
  } catch (error) {
    const { code = "" } = error as { code?: string };
    if (entries.length > 1 && MAY_BE_ONE_ITEM.test(code)) for (const entry of entries) send(db, text, [entry]);
    else if (code === LOST_RACE) send(db, text, entries);
    else for (const { reject } of entries) reject(error);
  }
}

/**
 * A batch as the table `item`, with these columns and `ordinality`. A field that an item lacks is null. The range
 * drops nothing, but has PostgreSQL expect one row: for its usual hundred, it would scan small tables and plan anew each time.
 */
export const itemsWith = (columns: string): string => `(
  select * from rows from (jsonb_to_recordset($1::text::jsonb) as (${columns})) with ordinality
  where ordinality between 1 and ${MAX_ITEMS}) as item`;

/**
 * Runs a statement for one item, and gives that item's row if it has one. The statement reads `itemsWith`, and
 * selects `item.ordinality` last. Values never go into its text.
 */
export function runBatched(db: Queryable, text: string, item: object): Promise<unknown[] | undefined> {
  const json = JSON.stringify(item);
  const batches = gathering.get(db) ?? new Map<string, Batch>();
  gathering.set(db, batches);
  const open = batches.get(text);
  const hasRoom = open && open.entries.length < MAX_ITEMS && open.characters + json.length <= MAX_CHARACTERS;
  const batch: Batch = hasRoom ? open : { entries: [], characters: 0 };
  if (!hasRoom) {
    batches.set(text, batch);
    setImmediate(() => {
      batches.delete(text);
      send(db, text, batch.entries);
    });
  }
  batch.characters += json.length;
  return new Promise((resolve, reject) => batch.entries.push({ json, resolve, reject }));
}

/** The same in a statement of its own, for an item whose row may be large. */
export const runAlone = (db: Queryable, text: string, item: object): Promise<unknown[] | undefined> =>
  new Promise((resolve, reject) => send(db, text, [{ json: JSON.stringify(item), resolve, reject }]));
