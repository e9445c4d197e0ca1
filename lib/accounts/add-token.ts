import { z } from "zod";
import { tokens } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { newCredential, USER_TOKEN_PREFIX } from "@/lib/credentials/new-credential";
import { authorizeOwnAccount } from "@/lib/credentials/user-actor";
import * as field from "./schemas";
import { lockUser, refuseIfDisabled } from "./users";

const newToken = z.object({ email: field.email, name: field.name });

function issueToken(actor: Actor, input: z.input<typeof newToken>): Promise<{ token: string }> {
  const { email, name } = parseInput(newToken, input);
  return runtime().db.transaction(async (tx) => {
    const user = await lockUser(tx, email);
    refuseIfDisabled(user);
    const { credential, hash, hint } = newCredential(USER_TOKEN_PREFIX);
    await tx.insert(tokens).values({ userId: user.id, name, hash, hint });
    await recordAudit(tx, actor, { action: "token.created", data: { email, name, hint } });
    return { token: credential };
  });
}

export async function addOwnToken(actor: Actor, name: string): Promise<{ token: string }> {
  authorizeOwnAccount(actor);
  return issueToken(actor, { email: actor.email, name });
}

/** Not for admins: a token decides in its owner's name. */
export async function addTokenFor(actor: Actor, email: string): Promise<{ token: string }> {
  authorize(actor, "token.issue");
  return issueToken(actor, { email, name: "Command line" });
}
