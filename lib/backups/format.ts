// A backup is gzip around lines of text: the format's name and version, a header, the sections, and a checksum.
// Unless it was asked for in the clear, age is around that.
import { createHash } from "node:crypto";
import { z } from "zod";
import { Refusal } from "@/lib/base/errors";

export const FORMAT_NAME = "holdshort-backup";
export const FORMAT_VERSION = 1;

/** COPY writes a backslash in a value as two, so no row can look like this. */
export const END_OF_ROWS = "\\.\n";

export const header = z.object({
  made_at: z.iso.datetime(),
  /** The last migration that the database had, by the time at which it was generated. */
  migration: z.int(),
  secret_fingerprint: z.string(),
  sequences: z.record(z.string(), z.string().regex(/^\d+$/)),
});
export type Header = z.output<typeof header>;

/** The line before a section's rows, which are in the text format of COPY. */
export const section = z.object({ table: z.string(), columns: z.array(z.string()) });

/** The SHA-256 of all the lines before it. */
export const trailer = z.object({ checksum: z.string() });

export function createChecksum() {
  const hash = createHash("sha256");
  return {
    add: (bytes: Buffer | string) => void hash.update(bytes),
    value: () => `sha256:${hash.copy().digest("hex")}`,
  };
}

export const unusable = (file: string, why: string) => new Refusal("invalid_request", `${file} ${why}.`);

export const FOREIGN = "is not a Holdshort backup";
export const CUT_OFF = "is cut off: the backup's end is missing";
export const DAMAGED = "is damaged: its content is not what was written";
export const NEWER = "was made by a newer version of Holdshort. Upgrade this copy";

/** The command says where the secret comes from, so this has a code of its own. */
export const otherSecret = (file: string) => new Refusal("unauthenticated", `${file} was made with another secret.`);
