import { addPasskey, beginAddingPasskey } from "@/lib/accounts/passkeys/own";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { newSignedInUser } from "./accounts";
import { newAuthenticator } from "./authenticator";

/** Adds a passkey on a new device, which it returns. `voucher` is a device that the user already has. */
export async function addDevice(user, signInId, voucher) {
  const device = newAuthenticator();
  const asked = await beginAddingPasskey(user, "Sample key");
  await addPasskey(
    user,
    { name: "Sample key", created: device.create(asked), vouched: voucher?.sign(asked.vouch) },
    signInId,
  );
  return device;
}

export async function userWithPasskey(role) {
  const { signInId } = await newSignedInUser(role);
  const user = await findSignedInUser(signInId);
  return { user, signInId, device: await addDevice(user, signInId) };
}
