import { sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { auditSeals } from "@/db/schema";
import { processState, runtime } from "@/lib/base/runtime";
import { BREAK, ORIGIN } from "./hash";
import { isSignedBy, signHead } from "./heads";
import { signerOf } from "./keys";
import { NEWEST_HEAD, storeHeads } from "./stored-heads";
import type { Head } from "./types";

export const SEALER_LOCK = sql`hashtext('holdshort sealer')`;

/** What the next row is linked to. The hash is `BREAK` if the end of the chain is not as it was signed. */
export type End = Pick<Head, "position" | "hash" | "settled_id">;

/** The newest head that this process has committed. */
export const sealerMemory = () => processState<{ head?: Head }>("signed head", () => ({}));

/** Builds only on what the secret has signed, never on a hash that is merely stored. Call it under the sealer's lock. */
export async function findEnd(tx: Transaction): Promise<End> {
  const [row] = await tx.execute<{ head: Head | null; last: string | null }>(
    sql`select ${NEWEST_HEAD} as head, (select max(position) from ${auditSeals}) as last`,
  );
  const last = Number(row?.last ?? 0);
  const head = row?.head && isSignedBy([signerOf(runtime().secret).publicKey], row.head) ? row.head : null;
  const { position, hash, settled_id, signed_at } = head ?? { position: 0, hash: ORIGIN, settled_id: 0, signed_at: "" };

  // An earlier head that was put back has a good signature. One that a restore has renewed also has a later time.
  const mine = sealerMemory().head;
  const lost = mine && mine.position > position && mine.signed_at >= signed_at ? mine.position : 0;
  if (position === last && !lost) return { position, hash, settled_id };
  return { position: Math.max(position, last, lost), hash: BREAK, settled_id };
}

/**
 * Signs the end of the chain anew, unless it is damaged. After a restore, that tells running sealers that the chain
 * went back on purpose. Holds the sealer's lock for the rest of the transaction.
 */
export async function renewHead(tx: Transaction, secret = runtime().secret): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${SEALER_LOCK})`);
  sealerMemory().head = undefined;
  const end = await findEnd(tx);
  if (end.hash !== BREAK) await storeHeads(tx, [signHead(signerOf(secret), end)]);
}
