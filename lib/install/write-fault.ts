import { connect } from "@/db/client";
import type { Sql } from "@/db/sql";
import { isDatabaseAway } from "@/lib/base/log-failure";
import { processState, runtime } from "@/lib/base/runtime";

/** Anyone may ask for readiness, so this bounds what it can cost. */
const TRUSTED_MS = 1000;
const OVER_TEMP_FILE_LIMIT = "53400";

export interface WriteFault {
  cause: "read_only" | "disk";
  /** A sentence that holds nothing of the database's own, since anyone may read it. */
  detail: string;
}

/**
 * Why a database that answers would store nothing. Changing a row proves little, since on a full disk it still fits in
 * its page. So PostgreSQL is made to spill a megabyte to a temporary file, which leaves no row and no WAL behind.
 */
export async function findWriteFault(client: Sql): Promise<WriteFault | null> {
  const [session] = await client`select current_setting('transaction_read_only')::boolean as read_only`;
  if (session?.read_only) return { cause: "read_only", detail: "The database is read-only." };
  try {
    await client.begin(async (probe) => {
      await probe`select set_config('work_mem', '64kB', true), set_config('temp_tablespaces', '', true)`;
      await probe`select count(*) from unnest(array_fill(repeat('x', 1024), array[1024]))`;
    });
    return null;
  } catch (error) {
    const { code } = error as { code?: string };
    if (code === OVER_TEMP_FILE_LIMIT) return null;
    if (isDatabaseAway(error)) throw error;
    const detail = code === "53100" ? "The database's disk is full." : "The database cannot write to its disk.";
    return { cause: "disk", detail };
  }
}

/** A connection that was opened while the database was read-only may stay so, and only a new one shows the change. */
async function askAnew(): Promise<WriteFault | null> {
  const { databaseUrl, pooled, sockets } = runtime();
  const client = connect(databaseUrl, { pooled, sockets }).$client;
  const fault = await findWriteFault(client).finally(() => client.end({ timeout: 0 }));
  if (fault?.cause !== "read_only") sockets.renew();
  return fault;
}

const latest = () =>
  processState("write fault", () => ({
    fault: null as WriteFault | null,
    answer: null as Promise<WriteFault | null> | null,
  }));

async function ask(): Promise<WriteFault | null> {
  const { db, log } = runtime();
  const state = latest();
  const fault = await (state.fault?.cause === "read_only" ? askAnew() : findWriteFault(db.$client));
  if (fault && !state.fault) log.error({ cause: fault.cause }, "database.unwritable");
  if (!fault && state.fault) log.info("database.writable");
  state.fault = fault;
  return fault;
}

/** `findWriteFault` for a running server, as of the last second. */
export function currentWriteFault(): Promise<WriteFault | null> {
  const state = latest();
  state.answer ??= ask().finally(() => setTimeout(() => (state.answer = null), TRUSTED_MS).unref());
  return state.answer;
}
