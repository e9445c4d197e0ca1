import { randomBytes } from "node:crypto";
import { open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { unusable } from "./format";
import { beginsAsBackup } from "./read";

/** Higher levels take several times as long for a few percent, and the snapshot stays open meanwhile. */
const GZIP_LEVEL = 3;

async function requireReplaceable(file: string): Promise<void> {
  const old = await stat(file).catch(() => null);
  if (old && !(old.isFile() && (old.size === 0 || (await beginsAsBackup(file)))))
    throw unusable(file, "exists and is not a backup, so it was left as it is");
}

/** Compresses `text` into a file for its owner alone, which gets its name only once all of it is on disk. */
export async function writeWhole(file: string, text: AsyncIterable<Buffer | string>, signal?: AbortSignal) {
  await requireReplaceable(file);
  const draft = `${file}.${randomBytes(4).toString("hex")}.partial`;
  try {
    const handle = await open(draft, "wx", 0o600);
    await pipeline(text, createGzip({ level: GZIP_LEVEL }), handle.createWriteStream({ flush: true }), { signal });
    await rename(draft, file);
    const folder = await open(dirname(file));
    await folder.sync().finally(() => folder.close());
    return (await stat(file)).size;
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}
