// Once a user has a passkey, only a passkey adds or removes one. Otherwise a stolen password could mint its own.
import type { RegistrationResponseJSON } from "@simplewebauthn/server";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { passkeys, signIns } from "@/db/schema";
import * as field from "@/lib/accounts/schemas";
import { arePasskeysRequired, passkeysOf, removePasskeys } from "@/lib/accounts/stored-passkeys";
import { lockUser } from "@/lib/accounts/users";
import { recordAudit } from "@/lib/audit/record";
import type { UserActor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { runtime } from "@/lib/base/runtime";
import { endSignInsOf } from "@/lib/credentials/sign-ins";
import { describeCredential, requestAssertion, requireAssertion, requireRelyingParty, webAuthn } from "./assertion";
import { CHALLENGE_MS, newChallenge, spendChallenge } from "./challenge";
import { MAX_PASSKEYS, type Passkey, type PasskeyCreation, type PasskeyRequest } from "./types";

const named = z.object({ name: field.name });
const chosen = z.object({ id: z.uuid() });
const transportList = z
  .array(z.string().regex(/^[a-z-]{1,20}$/))
  .max(10)
  .catch([]);

export async function listOwnPasskeys(user: UserActor): Promise<Passkey[]> {
  return (await passkeysOf(runtime().db, user.id)).map(({ id, name, createdAt, lastUsedAt }) => ({
    id,
    name,
    created_at: createdAt.toISOString(),
    last_used_at: lastUsedAt?.toISOString() ?? null,
  }));
}

/** The name is checked here too, so that no device makes a passkey which is then refused. */
export async function beginAddingPasskey(user: UserActor, name: string): Promise<PasskeyCreation> {
  parseInput(named, { name });
  const { id, origin } = requireRelyingParty();
  const own = await passkeysOf(runtime().db, user.id);
  if (own.length >= MAX_PASSKEYS) throw new Refusal("conflict", `You have ${MAX_PASSKEYS} passkeys. Remove one first.`);
  const { generateRegistrationOptions } = await webAuthn();
  const options = await generateRegistrationOptions({
    rpName: "Holdshort",
    rpID: id,
    userID: new TextEncoder().encode(user.id),
    userName: user.email,
    userDisplayName: user.name,
    challenge: newChallenge(["add", user.id]),
    excludeCredentials: own.map(describeCredential),
    authenticatorSelection: { residentKey: "required", userVerification: "required" },
    timeout: CHALLENGE_MS,
  });
  return { origin, options, vouch: own.length > 0 ? await requestAssertion(["vouch", user.id], user.id) : null };
}

export interface NewPasskey {
  name: string;
  /** The browser's answers to the two parts of a `PasskeyCreation`. */
  created: unknown;
  vouched?: unknown;
}

/** The browser that adds a passkey has proved that it holds one, so its sign-in counts as made with it. */
export async function addPasskey(user: UserActor, input: NewPasskey, signInId: string): Promise<void> {
  const { name } = parseInput(named, input);
  const { id: expectedRPID, origin } = requireRelyingParty();
  const voucher = input.vouched ? await requireAssertion(input.vouched, ["vouch", user.id], user.id) : null;
  const { verifyRegistrationResponse } = await webAuthn();
  const result = await verifyRegistrationResponse({
    response: input.created as RegistrationResponseJSON,
    expectedChallenge: (challenge) => spendChallenge(challenge, ["add", user.id]),
    expectedOrigin: origin,
    expectedRPID,
  }).catch(() => null);
  if (!result?.verified) throw new Refusal("invalid_request", "The new passkey was not accepted. Try again.");
  const { id: credentialId, publicKey, counter, transports } = result.registrationInfo.credential;

  await runtime().db.transaction(async (tx) => {
    await lockUser(tx, user.email);
    // A reset that landed meanwhile must not be outlived by this passkey.
    const own = and(eq(signIns.id, signInId), eq(signIns.userId, user.id));
    if (!(await tx.$count(signIns, own))) throw new Refusal("unauthenticated", "You are signed out. Sign in again.");
    if (!voucher && (await passkeysOf(tx, user.id)).length > 0)
      throw new Refusal("passkey_required", "A passkey that you already have must confirm the new one.");
    const stored = {
      credentialId,
      publicKey: Buffer.from(publicKey),
      counter,
      transports: transportList.parse(transports),
    };
    const [passkey] = await tx
      .insert(passkeys)
      .values({ userId: user.id, name, ...stored })
      .onConflictDoNothing()
      .returning({ id: passkeys.id, name: passkeys.name });
    if (!passkey) throw new Refusal("conflict", "This passkey has been added already.");
    await tx
      .update(signIns)
      .set({ method: "passkey" })
      .where(and(own, eq(signIns.method, "password")));
    await recordAudit(tx, user, { action: "passkey.added", data: { email: user.email, passkey } });
  });
}

export const beginRemovingPasskey = async (user: UserActor, id: string): Promise<PasskeyRequest> =>
  requestAssertion(["remove", user.id, parseInput(chosen, { id }).id], user.id);

/** Any of the user's passkeys may confirm it. Other browsers are signed out, since they may have used this one. */
export async function removeOwnPasskey(user: UserActor, id: string, answer: unknown, signInId: string): Promise<void> {
  await requireAssertion(answer, ["remove", user.id, parseInput(chosen, { id }).id], user.id);
  await runtime().db.transaction(async (tx) => {
    const { passwordHash } = await lockUser(tx, user.email);
    if (!(await removePasskeys(tx, user, user, eq(passkeys.id, id))))
      throw new Refusal("not_found", "That passkey has been removed already.");
    if (passwordHash && (await arePasskeysRequired(tx)) && (await passkeysOf(tx, user.id)).length === 0)
      throw new Refusal("conflict", "Passkeys are required here. Add another before you remove your last one.");
    await endSignInsOf(tx, user.id, signInId);
  });
}
