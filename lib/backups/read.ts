import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type { z } from "zod";
import type { Table } from "@/db/catalog";
import {
  createChecksum,
  END_OF_ROWS,
  FORMAT_NAME,
  FORMAT_VERSION,
  type Header,
  header,
  section,
  trailer,
  unusable,
} from "./format";

const CHUNK_BYTES = 256 * 1024;
const MAX_LINE_BYTES = 1024 * 1024;
const FIRST_LINE = new RegExp(`^${FORMAT_NAME} (\\d+)\n$`);

const FOREIGN = "is not a Holdshort backup";
const CUT_OFF = "is cut off: the backup's end is missing";
const DAMAGED = "is damaged: its content is not what was written";
export const NEWER = "was made by a newer version of Holdshort. Upgrade this copy";

export interface Backup extends Header {
  file: string;
  checksum: string;
}

/** Takes a file's text piece by piece, and never holds much more than one chunk of it. */
class Reader {
  readonly checksum = createChecksum();
  private readonly chunks: AsyncIterator<Buffer>;
  private held: Buffer = Buffer.alloc(0);
  private begun = false;

  constructor(private readonly file: string) {
    // A failure of either stream reaches whoever iterates.
    const text = pipeline(createReadStream(file), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
    this.chunks = text[Symbol.asyncIterator]();
  }

  close = async () => void (await this.chunks.return?.());

  private async more(): Promise<boolean> {
    const next = await this.chunks.next().catch((error: NodeJS.ErrnoException) => {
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

/** Reads a backup through. `load` must use up each section's rows, and may trust them only once this has returned. */
export async function readBackup(
  file: string,
  load: (table: Table, rows: AsyncIterable<Buffer>) => Promise<void>,
): Promise<Backup> {
  const reader = new Reader(file);
  try {
    if ((await reader.formatVersion()) > FORMAT_VERSION) throw unusable(file, NEWER);
    const head = await reader.json(header);
    for (;;) {
      const checksum = reader.checksum.value();
      const next = await reader.json(section.or(trailer));
      if ("table" in next) await load(next, reader.rows());
      else if (next.checksum === checksum && (await reader.isAtEnd())) return { ...head, file, checksum };
      else throw unusable(file, DAMAGED);
    }
  } finally {
    await reader.close();
  }
}

/** Refuses a file that is not a whole backup. It needs no database. */
export const checkBackup = (file: string): Promise<Backup> =>
  readBackup(file, async (_table, rows) => {
    for await (const _ of rows);
  });

/** By its first line alone. */
export function beginsAsBackup(file: string): Promise<boolean> {
  const reader = new Reader(file);
  return reader
    .formatVersion()
    .then(Boolean, () => false)
    .finally(reader.close);
}
