"use server";

import { resetPasskeys, setPasskeyRequirement } from "@/lib/accounts/passkeys/administer";
import {
  addPasskey,
  beginAddingPasskey,
  beginRemovingPasskey,
  type NewPasskey,
  removeOwnPasskey,
} from "@/lib/accounts/passkeys/own";
import { asAnyone, asUser } from "@/web/action";
import { currentSignInId, signedInUser, userWithoutPasskey } from "@/web/signed-in";

const signInId = async () => (await currentSignInId()) ?? "";

/** Adding a first passkey is the one thing that a password allows while passkeys are required. */
const owner = async () => (await userWithoutPasskey()) ?? (await signedInUser());

export async function beginAddingPasskeyAction(name: string) {
  return asAnyone(async () => beginAddingPasskey(await owner(), name));
}

export async function addPasskeyAction(input: NewPasskey) {
  return asAnyone(async () => addPasskey(await owner(), input, await signInId()));
}

export async function beginRemovingPasskeyAction(id: string) {
  return asUser((user) => beginRemovingPasskey(user, id));
}

export async function removePasskeyAction(id: string, signed: unknown) {
  return asUser(async (user) => removeOwnPasskey(user, id, signed, await signInId()));
}

export async function requirePasskeysAction(required: boolean) {
  return asUser((admin) => setPasskeyRequirement(admin, { required }));
}

export async function resetPasskeysAction(email: string) {
  return asUser((admin) => resetPasskeys(admin, email));
}
