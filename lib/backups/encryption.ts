// The age format (https://age-encryption.org/v1), with the install secret as its passphrase, so `age -d` opens a backup too.
import { Readable } from "node:stream";
import type { ReadableStream as NodeStream } from "node:stream/web";
import { Decrypter, Encrypter } from "age-encryption";
import { isRefusal } from "@/lib/base/errors";
import { otherSecret, unusable } from "./format";

const MAGIC = "age-encryption.org/";
/** Lower than age's own, which is meant for a password. An install secret has at least 32 characters. */
const SCRYPT_WORK_FACTOR = 15;

type Bytes = AsyncIterable<Uint8Array>;

const toStream = (bytes: Bytes) => Readable.toWeb(Readable.from(bytes)) as ReadableStream<Uint8Array>;

export async function* encrypted(bytes: Bytes, secret: string): Bytes {
  const encrypter = new Encrypter();
  encrypter.setPassphrase(secret);
  encrypter.setScryptWorkFactor(SCRYPT_WORK_FACTOR);
  yield* (await encrypter.encrypt(toStream(bytes))) as NodeStream<Uint8Array>;
}

async function* decrypted(file: string, bytes: Bytes, secret: string | undefined): Bytes {
  if (!secret) throw otherSecret(file);
  const decrypter = new Decrypter();
  decrypter.addPassphrase(secret);
  try {
    yield* (await decrypter.decrypt(toStream(bytes))) as NodeStream<Uint8Array>;
  } catch (error) {
    const { message, syscall } = error as NodeJS.ErrnoException;
    if (syscall || isRefusal(error)) throw error;
    if (message.startsWith("no identity matched")) throw otherSecret(file);
    // A cipher cannot tell a missing end from a changed one.
    throw unusable(file, "is damaged or cut off: it does not decrypt");
  }
}

/** The bytes of a backup without any encryption. It reads them once, so they may come from a pipe. */
export async function* inTheClear(file: string, bytes: Bytes, secret: string | undefined): Bytes {
  const chunks = bytes[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < MAGIC.length) {
    const next = await chunks.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* whole() {
    yield start;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  try {
    yield* start.toString("latin1", 0, MAGIC.length) === MAGIC ? decrypted(file, whole(), secret) : whole();
  } finally {
    void chunks.return?.();
  }
}
