import { and, eq, gt, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { accountLinks } from "@/db/schema";
import { digest } from "@/lib/base/digest";
import { runtime } from "@/lib/base/runtime";
import { newCredential } from "@/lib/credentials/new-credential";
import { LINK_HOURS, type LinkPurpose } from "./types";

/** A user has one link at most: a new one ends the last. */
export async function issueLink(tx: Transaction, purpose: LinkPurpose, userId: string | null): Promise<string> {
  const { credential, hash } = newCredential();
  const link = { hash, purpose, userId, expiresAt: sql`now() + make_interval(hours => ${LINK_HOURS[purpose]})` };
  await tx.insert(accountLinks).values(link).onConflictDoUpdate({ target: accountLinks.userId, set: link });
  return `${runtime().publicUrl}/${purpose}/${credential}`;
}

export const isLiveLink = (purpose: LinkPurpose, credential: string) =>
  and(
    eq(accountLinks.hash, digest(credential)),
    eq(accountLinks.purpose, purpose),
    gt(accountLinks.expiresAt, sql`now()`),
  );
