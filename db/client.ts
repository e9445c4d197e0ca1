import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";

export function connect(url: string) {
  const client = postgres(url, { max: 10, connect_timeout: 10, onnotice: () => {} });
  return drizzle(client, { casing: "snake_case" });
}

export type Database = ReturnType<typeof connect>;
export type Transaction = Parameters<Parameters<Database["transaction"]>[0]>[0];
/** For reads that may run inside or outside a transaction. */
export type Queryable = Database | Transaction;
