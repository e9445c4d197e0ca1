import { eq, isNull, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { channels, install } from "@/db/schema";
import { renewHead, SEALER_LOCK } from "@/lib/audit/chain/end";
import { signerOf, signHandover } from "@/lib/audit/chain/keys";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { EARLIER_SECRETS, fingerprintOf, followInstallSecret } from "@/lib/base/keyring/claim-database";
import { decrypt, encrypt } from "@/lib/base/keyring/encrypt";
import { otherInstallSecrets } from "@/lib/base/keyring/install-secrets";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";

export interface Rotation {
  /** False if that secret was in force already. */
  rotated: boolean;
  public_key: string;
}

async function encryptChannelsAnew(tx: Transaction, secret: string): Promise<void> {
  const rows = await tx.select().from(channels).where(isNull(channels.deletedAt)).for("no key update");
  for (const { id, secrets } of rows)
    await tx
      .update(channels)
      .set({ secrets: encrypt(decrypt(secrets, id), id, secret) })
      .where(eq(channels.id, id));
}

/** Puts `next` in force in one transaction. Running replicas follow, if it is among the secrets that they are offered. */
export async function rotateInstallSecret(actor: Actor, next: string): Promise<Rotation> {
  authorize(actor, "install.configure");
  const to = signerOf(next);
  const rotated = await runtime().db.transaction(
    async (tx) => {
      // Sealers look at the secret under this lock, so none signs with the old key afterwards.
      await tx.execute(sql`select pg_advisory_xact_lock(${SEALER_LOCK})`);
      await followInstallSecret(tx);
      const { secret } = runtime();
      const { earlier } = otherInstallSecrets();
      if (next === secret) return false;
      if (earlier.includes(next))
        throw new Refusal("conflict", "That secret was rotated out before, and cannot be used again.");

      const from = signerOf(secret);
      const [row] = await tx.select().from(install);
      await tx.update(install).set({
        secretFingerprint: fingerprintOf(next),
        earlierSecrets: encrypt(JSON.stringify([...earlier, secret]), EARLIER_SECRETS, next),
        handovers: [...(row?.handovers ?? []), signHandover(from, to)],
      });
      await encryptChannelsAnew(tx, next);
      await renewHead(tx, next);
      const data = { public_key: to.publicKey, previous_public_key: from.publicKey };
      await recordAudit(tx, actor, { action: "secret.rotated", data });
      return true;
    },
    { isolationLevel: "read committed" },
  );
  await followInstallSecret();
  return { rotated, public_key: to.publicKey };
}
