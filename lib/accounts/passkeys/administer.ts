import { ne } from "drizzle-orm";
import { z } from "zod";
import { install } from "@/db/schema";
import * as field from "@/lib/accounts/schemas";
import { arePasskeysRequired, removePasskeys } from "@/lib/accounts/stored-passkeys";
import { lockUser } from "@/lib/accounts/users";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import { requireRelyingParty } from "./assertion";

export const passkeyRequirement = z.strictObject({
  required: z.boolean().describe("Whether everyone who has a password must sign in with a passkey."),
});
type Requirement = z.output<typeof passkeyRequirement>;

export async function readPasskeyRequirement(actor: Actor): Promise<Requirement> {
  authorize(actor, "install.configure");
  return { required: await arePasskeysRequired(runtime().db) };
}

export async function setPasskeyRequirement(actor: Actor, input: unknown): Promise<Requirement> {
  authorize(actor, "install.configure");
  const { required } = parseInput(passkeyRequirement, input);
  // Otherwise nobody with a password could get in again.
  if (required) requireRelyingParty();
  await runtime().db.transaction(async (tx) => {
    const changed = await tx
      .update(install)
      .set({ requirePasskeys: required })
      .where(ne(install.requirePasskeys, required))
      .returning({ id: install.id });
    if (changed.length > 0) await recordAudit(tx, actor, { action: "passkeys.required", data: { required } });
  });
  return { required };
}

const target = z.object({ email: field.email });

/** The way back from a lost passkey. An admin's own password must not be enough for it, so it is never their own. */
export async function resetPasskeys(actor: Actor, address: string): Promise<{ email: string; removed: number }> {
  authorize(actor, "install.configure");
  const { email } = parseInput(target, { email: address });
  return runtime().db.transaction(async (tx) => {
    const user = await lockUser(tx, email);
    if (user.id === actor.id)
      throw new Refusal("conflict", "Ask another admin, or run `holdshort user reset-passkeys` on the server.");
    const removed = await removePasskeys(tx, actor, user);
    if (removed > 0) await endSignInsOf(tx, user.id);
    return { email, removed };
  });
}
