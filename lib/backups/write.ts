import { randomBytes } from "node:crypto";
import { open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline as chain, Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { knownSecrets } from "@/lib/base/keyring/install-secrets";
import { encrypted } from "./encryption";
import { unusable } from "./format";
import { beginsAsBackup } from "./read";

/** Higher levels take several times as long for a few percent, and the snapshot stays open meanwhile. */
const GZIP_LEVEL = 3;

type Bytes = AsyncIterable<Uint8Array>;

/** Compresses the text, and encrypts it if a secret is given. It starts only when it is read. */
export async function* packed(text: AsyncIterable<Buffer | string>, secret: string | null): Bytes {
  // A failure of either stream reaches whoever iterates.
  const compressed = chain(Readable.from(text), createGzip({ level: GZIP_LEVEL }), () => {});
  yield* secret === null ? compressed : encrypted(compressed, secret);
}

async function requireReplaceable(file: string): Promise<void> {
  const old = await stat(file).catch(() => null);
  if (!old || (old.isFile() && old.size === 0)) return;
  if (old.isFile()) for (const secret of knownSecrets()) if (await beginsAsBackup(file, secret)) return;
  throw unusable(file, "exists and is not a backup of this install, so it was left as it is");
}

/** Writes a file for its owner alone, which gets its name only once all of it is on disk. Returns its size. */
export async function writeToFile(file: string, bytes: Bytes, signal?: AbortSignal): Promise<number> {
  await requireReplaceable(file);
  const draft = `${file}.${randomBytes(4).toString("hex")}.partial`;
  try {
    const handle = await open(draft, "wx", 0o600);
    await pipeline(bytes, handle.createWriteStream({ flush: true }), { signal });
    await rename(draft, file);
    const folder = await open(dirname(file));
    await folder.sync().finally(() => folder.close());
    return (await stat(file)).size;
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}

/** Waits for each piece to be taken, so that a reader who leaves early is a failure. Returns how much it wrote. */
export async function writeToStream(stream: Writable, bytes: Bytes, signal?: AbortSignal): Promise<number> {
  let size = 0;
  for await (const piece of bytes) {
    signal?.throwIfAborted();
    await new Promise<void>((done, fail) => stream.write(piece, (error) => (error ? fail(error) : done())));
    size += piece.length;
  }
  return size;
}
