import { and, eq } from "drizzle-orm";
import { z } from "zod";
import type { Queryable } from "@/db/client";
import { savedReplies, users } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { runtime } from "@/lib/base/runtime";
import { authorizeOwnAccount } from "@/lib/credentials/user-actor";
import { MAX_REPLIES, MAX_REPLY_LENGTH, type SavedReply } from "./types";

const reply = z.object({
  text: z
    .string()
    .trim()
    .min(1, "It is empty")
    .max(MAX_REPLY_LENGTH, `A saved reply may have ${MAX_REPLY_LENGTH} characters`),
});

const repliesOf = (db: Queryable, userId: string): Promise<SavedReply[]> =>
  db
    .select({ id: savedReplies.id, text: savedReplies.text })
    .from(savedReplies)
    .where(eq(savedReplies.userId, userId))
    .orderBy(savedReplies.id);

export async function listReplies(actor: Actor): Promise<SavedReply[]> {
  authorizeOwnAccount(actor);
  return repliesOf(runtime().db, actor.id);
}

/** Saving a text again changes nothing. The audit row leaves the text out, so that removing a reply removes it. */
export async function saveReply(actor: Actor, input: unknown): Promise<SavedReply[]> {
  authorizeOwnAccount(actor);
  const { text } = parseInput(reply, input);
  return runtime().db.transaction(async (tx) => {
    await tx.select({ id: users.id }).from(users).where(eq(users.id, actor.id)).for("no key update");
    const saved = await repliesOf(tx, actor.id);
    if (saved.some((each) => each.text === text)) return saved;
    if (saved.length >= MAX_REPLIES) {
      throw new Refusal(
        "invalid_request",
        `You have ${MAX_REPLIES} saved replies. Remove one on your account page first.`,
      );
    }
    await tx.insert(savedReplies).values({ userId: actor.id, text });
    await recordAudit(tx, actor, {
      action: "user.replies_changed",
      data: { email: actor.email, count: saved.length + 1 },
    });
    return repliesOf(tx, actor.id);
  });
}

export async function removeReply(actor: Actor, id: unknown): Promise<SavedReply[]> {
  authorizeOwnAccount(actor);
  const isOwn = and(eq(savedReplies.id, parseInput(z.int(), id)), eq(savedReplies.userId, actor.id));
  return runtime().db.transaction(async (tx) => {
    const removed = await tx.delete(savedReplies).where(isOwn).returning({ id: savedReplies.id });
    const left = await repliesOf(tx, actor.id);
    if (removed.length) {
      await recordAudit(tx, actor, {
        action: "user.replies_changed",
        data: { email: actor.email, count: left.length },
      });
    }
    return left;
  });
}
