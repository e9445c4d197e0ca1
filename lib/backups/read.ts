import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import type { z } from "zod";
import type { Table } from "@/db/catalog";
import { isRefusal } from "@/lib/base/errors";
import { inTheClear } from "./encryption";
import {
  CUT_OFF,
  createChecksum,
  DAMAGED,
  END_OF_ROWS,
  FOREIGN,
  FORMAT_NAME,
  FORMAT_VERSION,
  type Header,
  header,
  NEWER,
  section,
  trailer,
  unusable,
} from "./format";

const CHUNK_BYTES = 256 * 1024;
const MAX_LINE_BYTES = 1024 * 1024;
const FIRST_LINE = new RegExp(`^${FORMAT_NAME} (\\d+)\n$`);

/** Must use up the section's rows, and may trust them only once the whole backup has been read. */
export type Load = (table: Table, rows: AsyncIterable<Buffer>) => Promise<void>;

export interface Backup extends Header {
  /** What to call it in a message. */
  file: string;
  /** Reads its sections through, and gives its checksum. */
  read(load: Load): Promise<string>;
}

/** Takes a file's text piece by piece, and never holds much more than one chunk of it. */
class Reader {
  readonly checksum = createChecksum();
  private readonly chunks: AsyncIterator<Buffer>;
  private held: Buffer = Buffer.alloc(0);
  private begun = false;

  constructor(
    private readonly file: string,
    bytes: AsyncIterable<Uint8Array>,
    secret: string | undefined,
  ) {
    // A failure of either stream reaches whoever iterates.
    const text = pipeline(
      Readable.from(inTheClear(file, bytes, secret)),
      createGunzip({ chunkSize: CHUNK_BYTES }),
      () => {},
    );
    this.chunks = text[Symbol.asyncIterator]();
  }

  close = async () => void (await this.chunks.return?.());

  private async more(): Promise<boolean> {
    const next = await this.chunks.next().catch((error: NodeJS.ErrnoException) => {
      if (isRefusal(error)) throw error;
      if (error.syscall) throw unusable(this.file, `cannot be read: ${error.message}`);
      if (error.code === "Z_BUF_ERROR") throw unusable(this.file, CUT_OFF);
      throw unusable(this.file, error.message === "incorrect header check" && !this.begun ? FOREIGN : DAMAGED);
    });
    if (!next.done) this.held = Buffer.concat([this.held, next.value]);
    return !next.done;
  }

  private take(length: number): Buffer {
    const taken = this.held.subarray(0, length);
    this.held = this.held.subarray(length);
    this.checksum.add(taken);
    return taken;
  }

  /** Empty if no line ends in time. */
  private async line(): Promise<string> {
    while (!this.held.includes("\n") && this.held.length < MAX_LINE_BYTES && (await this.more()));
    return this.take(this.held.indexOf("\n") + 1).toString();
  }

  async formatVersion(): Promise<number> {
    const [, version] = FIRST_LINE.exec(await this.line()) ?? [];
    if (!version) {
      // Damage can garble the first line too, and shows only in the checksum at the end.
      while (await this.more()) this.held = Buffer.alloc(0);
      throw unusable(this.file, FOREIGN);
    }
    this.begun = true;
    return Number(version);
  }

  async json<Value>(shape: z.ZodType<Value>): Promise<Value> {
    const line = await this.line();
    try {
      return shape.parse(JSON.parse(line));
    } catch {
      throw unusable(this.file, line ? DAMAGED : CUT_OFF);
    }
  }

  async *rows(): AsyncGenerator<Buffer> {
    const mark = `\n${END_OF_ROWS}`;
    while (this.held.length < END_OF_ROWS.length && (await this.more()));
    if (this.held.toString("latin1", 0, END_OF_ROWS.length) !== END_OF_ROWS) {
      while (!this.held.includes(mark)) {
        // The mark may lie across two chunks.
        if (this.held.length > mark.length) yield this.take(this.held.length - mark.length);
        if (!(await this.more())) throw unusable(this.file, CUT_OFF);
      }
      yield this.take(this.held.indexOf(mark) + 1);
    }
    this.take(END_OF_ROWS.length);
  }

  isAtEnd = async () => this.held.length === 0 && !(await this.more());
}

async function readSections(file: string, reader: Reader, load: Load): Promise<string> {
  try {
    for (;;) {
      const checksum = reader.checksum.value();
      const next = await reader.json(section.or(trailer));
      if ("table" in next) await load(next, reader.rows());
      else if (next.checksum === checksum && (await reader.isAtEnd())) return checksum;
      else throw unusable(file, DAMAGED);
    }
  } finally {
    await reader.close();
  }
}

/** Reads as far as the header. The rest can be read once, and any damage in it shows only then. */
export async function openBackup(file: string, bytes: AsyncIterable<Uint8Array>, secret?: string): Promise<Backup> {
  const reader = new Reader(file, bytes, secret);
  try {
    if ((await reader.formatVersion()) > FORMAT_VERSION) throw unusable(file, NEWER);
    return { ...(await reader.json(header)), file, read: (load) => readSections(file, reader, load) };
  } catch (error) {
    await reader.close();
    throw error;
  }
}

/** Opens the file only when it is read, so that a failure to open it reaches the reader. */
async function* contentOf(file: string): AsyncGenerator<Buffer> {
  yield* createReadStream(file);
}

/** Refuses a file that is not a whole backup. It needs no database. */
export async function checkBackup(file: string, secret?: string): Promise<Backup> {
  const open = () => openBackup(file, contentOf(file), secret);
  const backup = await open();
  const checksum = await backup.read(async (_table, rows) => {
    for await (const _ of rows);
  });
  async function read(load: Load) {
    if ((await (await open()).read(load)) !== checksum) throw unusable(file, "changed while it was being read");
    return checksum;
  }
  return { ...backup, read };
}

/** By its first line alone. */
export function beginsAsBackup(file: string, secret: string): Promise<boolean> {
  const reader = new Reader(file, contentOf(file), secret);
  return reader
    .formatVersion()
    .then(Boolean, () => false)
    .finally(reader.close);
}
