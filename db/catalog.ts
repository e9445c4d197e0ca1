// What the migrations have made, read from PostgreSQL's catalog, so that a backup needs no list of tables or columns.
import type { MigrationMeta } from "drizzle-orm/migrator";
import type { Queries } from "./query";

export type Client = Queries;

export interface Table {
  table: string;
  /** Without those that PostgreSQL computes. */
  columns: string[];
}

export const quoted = (...names: string[]): string => names.map((name) => `"${name.replaceAll('"', '""')}"`).join(", ");

const NAMED =
  /\b(?:create (?:or replace |unlogged )?(?:table|type|function|sequence)(?: if not exists)?|rename to) (?:"?public"?\.)?"?(\w+)/gi;

/** Tells Holdshort's objects from any others that share its database. */
export const namesIn = (migrations: MigrationMeta[]): string[] =>
  migrations.flatMap(({ sql }) => [...sql.join("\n").matchAll(NAMED)].map(([, name = ""]) => name));

export const listTables = (client: Client, names: string[]): Promise<Table[]> => client<Table[]>`
  select relname::text as table, array_agg(attname::text order by attnum) as columns
  from pg_class join pg_attribute on attrelid = pg_class.oid
  where relnamespace = 'public'::regnamespace and relkind = 'r' and relname = any(${names})
    and attnum > 0 and not attisdropped and attgenerated = ''
  group by relname order by relname`;

/** The last value drawn from each sequence that has been used. */
export async function readSequences(client: Client, names: string[]): Promise<Record<string, string>> {
  const rows = await client<{ name: string; value: string }[]>`
    select sequence.relname as name, pg_sequence_last_value(sequence.oid)::text as value
    from pg_class sequence
    where sequence.relnamespace = 'public'::regnamespace and sequence.relkind = 'S' and (sequence.relname = any(${names})
      or exists (select from pg_depend join pg_class owner on owner.oid = refobjid
        where classid = 'pg_class'::regclass and objid = sequence.oid and owner.relname = any(${names})))`;
  return Object.fromEntries(rows.filter(({ value }) => value !== null).map(({ name, value }) => [name, value]));
}

/**
 * Takes the foreign keys, the triggers and the plain indexes off these tables, so that they can be emptied and loaded
 * fast and in any order. Returns the function that puts them back, which checks the keys. It needs only the owner's rights.
 */
export async function loosen(client: Client, tables: string[]): Promise<() => Promise<void>> {
  const steps = await client<{ off: string; back: string }[]>`
    with own as (select oid from pg_class where relnamespace = 'public'::regnamespace and relname = any(${tables}))
    select 1 as turn, format('alter table %s drop constraint %I', conrelid::regclass, conname) as off,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as back
    from pg_constraint where contype = 'f' and conrelid in (select oid from own)
    union all
    select 2, format('drop index %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    from pg_index where not indisunique and not indisexclusion and indrelid in (select oid from own)
    union all
    select 3, format('alter table %s disable trigger %I', tgrelid::regclass, tgname),
      format('alter table %s enable %s trigger %I', tgrelid::regclass,
        case tgenabled when 'A' then 'always' when 'R' then 'replica' end, tgname)
    from pg_trigger where not tgisinternal and tgenabled <> 'D' and tgrelid in (select oid from own)
    order by turn`;
  for (const { off } of steps) await client.unsafe(off);
  return async () => {
    for (const { back } of steps.toReversed()) await client.unsafe(back);
  };
}

/** Drops all that the migrations made, and the record of them. If something else depends on any of it, it fails. */
export async function dropSchema(client: Client, names: string[]): Promise<void> {
  const groups = await client`
    select 1 as turn, 'table' as sort, string_agg(oid::regclass::text, ', ') as list from pg_class
    where relnamespace = 'public'::regnamespace and relkind = 'r' and relname = any(${names})
    union all
    select 2, 'sequence', string_agg(oid::regclass::text, ', ') from pg_class
    where relnamespace = 'public'::regnamespace and relkind = 'S' and relname = any(${names})
    union all
    select 3, 'function', string_agg(oid::regprocedure::text, ', ') from pg_proc
    where pronamespace = 'public'::regnamespace and proname = any(${names})
    union all
    select 4, 'type', string_agg(oid::regtype::text, ', ') from pg_type
    where typnamespace = 'public'::regnamespace and typtype = 'e' and typname = any(${names})
    order by turn`;
  for (const { sort, list } of groups) if (list) await client.unsafe(`drop ${sort} if exists ${list}`);
  await client`delete from drizzle.__drizzle_migrations`;
}
