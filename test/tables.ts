import { runtime } from "@/lib/base/runtime";

/** The tables in which a word stands, as text or as bytes, in any case. */
export async function tablesHolding(word) {
  const sql = runtime().db.$client;
  const spellings = [word.toLowerCase(), Buffer.from(word).toString("hex")];
  const holding = [];
  for (const { tablename } of await sql`select tablename from pg_tables where schemaname = 'public' order by 1`) {
    const query = `select from ${tablename} t where strpos(lower(t::text), $1) > 0 or strpos(t::text, $2) > 0`;
    if ((await sql.unsafe(query, spellings)).length) holding.push(tablename);
  }
  return holding;
}
