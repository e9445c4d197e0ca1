import { createCipheriv, createDecipheriv, hkdfSync } from "node:crypto";
import { firstInstallSecret } from "@/lib/base/keyring/install-secrets";
import type { Link } from "./types";

// A mark is one AES block: a seal's position and the start of its hash. Signatures prove that a block of rows is
// whole; marks show which row it was when hashes have been recomputed. One call makes those of a whole batch.
export const MARK_BYTES = 16;
const POSITION_BYTES = 6;
const CIPHER = "aes-256-ecb";

const key = () => Buffer.from(hkdfSync("sha256", firstInstallSecret(), "", "holdshort audit marks", 32));

/** The marks, end to end, of the seals that follow position `after`. */
export function makeMarks(after: number, hashes: string[]): Buffer {
  const plain = Buffer.alloc(hashes.length * MARK_BYTES);
  hashes.forEach((hash, i) => {
    plain.writeUIntBE(after + i + 1, i * MARK_BYTES, POSITION_BYTES);
    plain.write(hash, i * MARK_BYTES + POSITION_BYTES, MARK_BYTES - POSITION_BYTES, "hex");
  });
  return createCipheriv(CIPHER, key(), null).setAutoPadding(false).update(plain);
}

/** Takes hashes and marks in hex. */
export function readMarks(seals: { hash: string; mark: string }[]): Link["mark"][] {
  const marks = Buffer.alloc(seals.length * MARK_BYTES);
  for (const [i, { mark }] of seals.entries()) marks.write(mark, i * MARK_BYTES, MARK_BYTES, "hex");
  const plain = createDecipheriv(CIPHER, key(), null).setAutoPadding(false).update(marks);
  return seals.map(({ hash }, i) => ({
    position: plain.readUIntBE(i * MARK_BYTES, POSITION_BYTES),
    fitsHash: hash.startsWith(plain.toString("hex", i * MARK_BYTES + POSITION_BYTES, (i + 1) * MARK_BYTES)),
  }));
}
