import type { Writable } from "node:stream";
import type { MigrationMeta } from "drizzle-orm/migrator";
import { type Client, listTables, namesIn, quoted, readSequences, type Table } from "@/db/catalog";
import { latestApplied } from "@/db/migrate";
import type { TransactionSql } from "@/db/transaction";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { followInstallSecret } from "@/lib/base/keyring/claim-database";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { createChecksum, END_OF_ROWS, FORMAT_NAME, FORMAT_VERSION, type Header } from "./format";
import { JOBS, UNFINISHED_JOBS } from "./jobs";
import { prepareForCopy } from "./prepare-for-copy";
import { packed, writeToFile, writeToStream } from "./write";

const BLOCK_BYTES = 256 * 1024;

export interface Created {
  encrypted: boolean;
  bytes: number;
  checksum: string;
  made_at: string;
}

const line = (value: object) => `${JSON.stringify(value)}\n`;

/** PostgreSQL sends each row by itself, and compressing them one at a time is slow. */
async function* inBlocks(rows: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let block: Buffer[] = [];
  let bytes = 0;
  for await (const row of rows) {
    block.push(row);
    bytes += row.length;
    if (bytes < BLOCK_BYTES) continue;
    yield Buffer.concat(block);
    [block, bytes] = [[], 0];
  }
  yield Buffer.concat(block);
}

async function* contentOf(client: TransactionSql, header: Header, tables: Table[]): AsyncGenerator<Buffer | string> {
  yield `${FORMAT_NAME} ${FORMAT_VERSION}\n${line(header)}`;
  for (const section of [...tables, JOBS]) {
    const source = section === JOBS ? UNFINISHED_JOBS : `${quoted(section.table)} (${quoted(...section.columns)})`;
    yield line(section);
    yield* inBlocks(client.copyOut(`copy ${source} to stdout`));
    yield END_OF_ROWS;
  }
}

async function readHeader(client: Client, names: string[]): Promise<Header> {
  const [install] = await client<[{ secret_fingerprint: string; now: string }]>`
    select secret_fingerprint, to_json(now()) #>> '{}' as now from install`;
  return {
    made_at: new Date(install.now).toISOString(),
    migration: await latestApplied(client),
    secret_fingerprint: install.secret_fingerprint,
    sequences: await readSequences(client, names),
  };
}

interface BackupOptions {
  migrations: MigrationMeta[];
  encrypt?: boolean;
  signal?: AbortSignal;
}

/** Writes every table as it was at one moment, to a file or a stream. It holds up no reader and no writer. */
export async function createBackup(
  actor: Actor,
  to: string | Writable,
  { migrations, encrypt = true, signal }: BackupOptions,
): Promise<Created> {
  authorize(actor, "install.configure");
  const { db } = runtime();
  const names = namesIn(migrations);
  const toLock = (await listTables(db.$client, names)).map(({ table }) => table);

  const created = await db.transaction(
    async (tx) => {
      const client = tx.$client;
      // The locks come before the snapshot, in which a table that a restore had emptied meanwhile would look empty.
      await client.unsafe(`lock table ${quoted(...toLock)} in access share mode`);
      await prepareForCopy(client);
      // The secret that opens the backup must be the one that its data is tied to.
      await followInstallSecret(tx);
      const { secret } = runtime();
      const header = await readHeader(client, names);
      const tables = await listTables(client, names);
      const checksum = createChecksum();
      async function* summed() {
        for await (const piece of contentOf(client, header, tables)) {
          checksum.add(piece);
          yield piece;
        }
        yield line({ checksum: checksum.value() });
      }
      const content = packed(summed(), encrypt ? secret : null);
      const bytes = await (typeof to === "string"
        ? writeToFile(to, content, signal)
        : writeToStream(to, content, signal));
      return { encrypted: encrypt, bytes, checksum: checksum.value(), made_at: header.made_at };
    },
    { isolationLevel: "repeatable read", accessMode: "read only" },
  );
  const { checksum, made_at } = created;
  await db.transaction((tx) => recordAudit(tx, actor, { action: "backup.created", data: { checksum, made_at } }));
  return created;
}
