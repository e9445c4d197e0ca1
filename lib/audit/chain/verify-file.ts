import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { ChainCheck } from "./check";
import { FORMAT, VERSION } from "./export";
import { COLUMNS, toStoredRow } from "./hash";
import { headShape } from "./heads";
import { vouchedKeys } from "./keys";
import type { Head, Link, Verdict } from "./types";

const opening = z.object({ format: z.literal(FORMAT), version: z.int() });

const header = z.object({
  head: headShape.nullable(),
  handovers: z.array(
    z.object({ from: z.string(), to: z.string(), from_signature: z.string(), to_signature: z.string() }),
  ),
});

// Strict, so that nothing unsigned can ride along in a row.
const entry = z.strictObject({
  position: z.number(),
  hash: z.string(),
  row: z.strictObject(Object.fromEntries(COLUMNS.map((name) => [name, z.string().nullable()]))).optional(),
  text: z.string().optional(),
  erasure: z.string().optional(),
  removed_id: z.string().optional(),
  head: headShape.optional(),
});

function read<Value>(schema: z.ZodType<Value>, line: string, problem: () => string): Value {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    throw new Refusal("invalid_request", problem());
  }
}

const NOT_AN_EXPORT = "This is not a file that `holdshort audit export` wrote.";

function begin(line: string, publicKey: string, kept: Head[]): ChainCheck {
  const { version } = read(opening, line, () => NOT_AN_EXPORT);
  if (version < 1 || version > VERSION)
    throw new Refusal(
      "invalid_request",
      `The file has format version ${version}. This Holdshort reads up to ${VERSION}.`,
    );
  const { head, handovers } = read(header, line, () => "The first line of the file is damaged.");
  // Anyone could write a file with no head and no rows.
  if (!head) throw new Refusal("invalid_request", "The file has no signed head, so it proves nothing.");
  return new ChainCheck(vouchedKeys(publicKey, handovers), head, kept);
}

function toLink(line: string, number: number): Link {
  const { row, removed_id, ...link } = read(entry, line, () => `Line ${number} of the file is damaged.`);
  return { ...link, auditId: row?.id ?? removed_id ?? null, row: row ? toStoredRow(row) : null };
}

/** Checks an export against a public key. It needs no database and no secret, and trusts no key in the file. */
export async function verifyFile(
  lines: AsyncIterable<string> | Iterable<string>,
  publicKey: string,
  kept: Head[] = [],
): Promise<Verdict> {
  let check: ChainCheck | undefined;
  let number = 0;
  for await (const text of lines) {
    number++;
    // This also takes off a byte order mark.
    const line = text.trim();
    if (!line) continue;
    if (check) check.add(toLink(line, number));
    else check = begin(line, publicKey, kept);
  }
  if (!check) throw new Refusal("invalid_request", NOT_AN_EXPORT);
  return check.finish();
}
