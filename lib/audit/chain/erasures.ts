// The chain signs the digest of a row's text, and not the text. Erasing leaves a signature in the text's place, so that
// whoever has only the database can no more remove a text unseen than alter it.
import { and, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { audit } from "@/db/schema";
import { digest } from "@/lib/base/digest";
import { runtime } from "@/lib/base/runtime";
import { textDigestOf } from "../text";
import { COLUMNS } from "./hash";
import { isSigned, signerOf } from "./keys";
import type { Link, StoredRow } from "./types";

const DATA = COLUMNS.indexOf("data");

const statementOf = (textDigest: string) => ["holdshort audit erasure 1", textDigest];

/** It signs the text that it finds, so erasing one that was altered does not make the row good. */
export async function eraseTexts(tx: Transaction, where: SQL): Promise<void> {
  const signer = signerOf(runtime().secret);
  const rows = await tx
    .select({ id: audit.id, hash: sql<string>`encode(sha256(convert_to(text, 'UTF8')), 'hex')` })
    .from(audit)
    .where(and(where, isNotNull(audit.text)));
  if (rows.length === 0) return;
  const signed = rows.map(({ id, hash }) => ({ id, erasure: signer.sign(statementOf(`sha256:${hash}`)) }));
  await tx.execute(sql`
    update ${audit} set text = null, erasure = signed.erasure
    from json_to_recordset(${JSON.stringify(signed)}::text::json) as signed (id bigint, erasure text)
    where audit.id = signed.id and audit.text is not null`);
}

function committedDigest(row: StoredRow): string | null {
  try {
    return textDigestOf(JSON.parse(row[DATA] ?? ""));
  } catch {
    return null;
  }
}

/** What is wrong with the text of a row, if anything. `keys` are the trusted ones, oldest first. */
export function faultOfText({ row, text, erasure }: Link, keys: string[]): "altered" | "removed" | null {
  const committed = row && committedDigest(row);
  if (text != null) return digest(text) === committed && erasure == null ? null : "altered";
  if (committed === null) return erasure == null ? null : "altered";
  return keys.toReversed().some((key) => isSigned(statementOf(committed), key, erasure ?? "")) ? null : "removed";
}
