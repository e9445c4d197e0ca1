// Asks a passkey to sign, and checks its answer. The authenticator must always verify its user, by a PIN or a biometric.
import type { AuthenticationResponseJSON, AuthenticatorTransportFuture } from "@simplewebauthn/server";
import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { passkeys } from "@/db/schema";
import type { PasskeyRef } from "@/db/types";
import { passkeysOf } from "@/lib/accounts/stored-passkeys";
import { Refusal } from "@/lib/base/errors";
import { runtime } from "@/lib/base/runtime";
import { NO_PASSKEYS_HERE, relyingParty } from "@/lib/credentials/relying-party";
import { CHALLENGE_MS, newChallenge, type Purpose, spendChallenge } from "./challenge";
import type { PasskeyRequest } from "./types";

type PasskeyRow = typeof passkeys.$inferSelect;

/** Loaded at its first use, since it is large and every start would pay for it. */
export const webAuthn = () => import("@simplewebauthn/server");

export function requireRelyingParty() {
  const party = relyingParty();
  if (!party) throw new Refusal("conflict", `${NO_PASSKEYS_HERE}.`);
  return party;
}

export const describeCredential = ({ credentialId, transports }: PasskeyRow) => ({
  id: credentialId,
  transports: transports as AuthenticatorTransportFuture[],
});

/** Without a user, the browser offers whichever passkeys it has for this site. */
export async function requestAssertion(purpose: Purpose, userId?: string): Promise<PasskeyRequest> {
  const { id, origin } = requireRelyingParty();
  const own = userId ? await passkeysOf(runtime().db, userId) : undefined;
  if (own?.length === 0)
    throw new Refusal("passkey_required", "This needs a passkey, and you have none. Add one on your Account page.");
  const { generateAuthenticationOptions } = await webAuthn();
  const options = await generateAuthenticationOptions({
    rpID: id,
    challenge: newChallenge(purpose),
    allowCredentials: own?.map(describeCredential),
    userVerification: "required",
    timeout: CHALLENGE_MS,
  });
  return { origin, options };
}

const answerShape = z.looseObject({ id: z.base64url().max(2000) });

/** The passkey that an answer claims to be from. */
export async function findClaimed(answer: unknown): Promise<PasskeyRow | undefined> {
  const id = answerShape.safeParse(answer).data?.id;
  return id ? (await runtime().db.select().from(passkeys).where(eq(passkeys.credentialId, id)))[0] : undefined;
}

/** Whether this passkey signed for this purpose. An answer is good only once. */
export async function isSignedBy(passkey: PasskeyRow, answer: unknown, purpose: Purpose): Promise<boolean> {
  const { id, origin } = requireRelyingParty();
  const { verifyAuthenticationResponse } = await webAuthn();
  let challenge = "";
  const result = await verifyAuthenticationResponse({
    response: answer as AuthenticationResponseJSON,
    // It is spent only once the signature holds, so that a stranger's request writes nothing.
    expectedChallenge(signed) {
      challenge = signed;
      return true;
    },
    expectedOrigin: origin,
    expectedRPID: id,
    credential: { id: passkey.credentialId, publicKey: new Uint8Array(passkey.publicKey), counter: passkey.counter },
  }).catch(() => null);
  if (!result?.verified || !(await spendChallenge(challenge, purpose))) return false;
  const counter = sql`greatest(counter, ${result.authenticationInfo.newCounter})`;
  const used = await runtime()
    .db.update(passkeys)
    .set({ counter, lastUsedAt: sql`now()` })
    .where(eq(passkeys.id, passkey.id))
    .returning({ id: passkeys.id });
  return used.length > 0;
}

/** The passkey of this user that signed for this purpose, or a refusal. */
export async function requireAssertion(answer: unknown, purpose: Purpose, userId: string): Promise<PasskeyRef> {
  const passkey = await findClaimed(answer);
  if (passkey?.userId === userId && (await isSignedBy(passkey, answer, purpose)))
    return { id: passkey.id, name: passkey.name };
  throw new Refusal("passkey_required", "The passkey was not accepted, or it took too long. Try again.");
}
