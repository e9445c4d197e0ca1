// A server, a database or a role may set its own defaults. These are the ones that Holdshort's SQL and driver rely on.
import type { Queries } from "./query";

/** PgBouncer keeps these for each client. It refuses any other at the start, and would pass a SET of one on to strangers. */
const KEPT_BY_POOLER = { DateStyle: "ISO, MDY", TimeZone: "UTC", standard_conforming_strings: "on" };

/** How values are spelled, and where the tables are. */
export const SPELLING = {
  ...KEPT_BY_POOLER,
  IntervalStyle: "postgres",
  bytea_output: "hex",
  extra_float_digits: "3",
  array_nulls: "on",
  search_path: "public",
};

const DIRECT = { ...SPELLING, default_transaction_isolation: "read committed" };

/** What each connection sets for itself. The driver asks for UTF8 on its own. */
export const connectionSettings = (pooled: boolean) => (pooled ? KEPT_BY_POOLER : DIRECT);

export interface SettingFault {
  cause: string;
  statement: string;
}

/** A default that Holdshort cannot work with and could not set aside, which happens only behind a pooler. */
export async function findSettingFault(client: Queries): Promise<SettingFault | null> {
  const [found] = await client`
    select current_setting('DateStyle') like 'ISO%' as iso,
      'public' = any (current_schemas(false)) or current_setting('search_path') = 'public' as finds_tables,
      format('ALTER ROLE %I IN DATABASE %I SET', current_user, current_database()) as alter`;
  if (!found?.iso) return { cause: "its DateStyle is not ISO", statement: `${found?.alter} DateStyle = ISO` };
  if (found.finds_tables) return null;
  return { cause: "its search_path lacks the schema public", statement: `${found.alter} search_path = public` };
}
