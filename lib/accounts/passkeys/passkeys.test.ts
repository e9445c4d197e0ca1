import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { changeUser } from "@/lib/accounts/change-user";
import { resetPassword } from "@/lib/accounts/reset-password";
import { signInWithPassword } from "@/lib/accounts/sign-in";
import { claimDatabase } from "@/lib/base/keyring/claim-database";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { relyingParty } from "@/lib/credentials/relying-party";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { newSignedInUser, PASSWORD } from "@/test/accounts";
import { newAuthenticator } from "@/test/authenticator";
import { withRuntime } from "@/test/database";
import { addDevice, userWithPasskey } from "@/test/passkeys";
import { resetPasskeys, setPasskeyRequirement } from "./administer";
import { beginRemovingPasskey, listOwnPasskeys, removeOwnPasskey } from "./own";
import { beginPasskeySignIn, findUserWithoutPasskey, signInWithPasskey } from "./sign-in";

withRuntime();
beforeAll(claimDatabase);

const signIn = async (device) => signInWithPasskey(device.sign(await beginPasskeySignIn()));
const withPassword = ({ email }) => signInWithPassword({ email, password: PASSWORD });

async function requirePasskeys() {
  await setPasskeyRequirement(COMMAND_LINE, { required: true });
  onTestFinished(() => setPasskeyRequirement(COMMAND_LINE, { required: false }));
}

function serveAt(publicUrl) {
  const was = runtime().publicUrl;
  runtime().publicUrl = publicUrl;
  onTestFinished(() => Object.assign(runtime(), { publicUrl: was }));
}

test("an answer signs its user in once, and only if it is fresh, verified, and for this site and purpose", async () => {
  const { user, device } = await userWithPasskey();
  const answer = device.sign(await beginPasskeySignIn());
  const results = await Promise.allSettled([signInWithPasskey(answer), signInWithPasskey(answer)]);
  const accepted = results.flatMap(({ value }) => value ?? []);
  expect(accepted).toHaveLength(1);
  expect(await findSignedInUser(accepted[0])).toMatchObject({ email: user.email });

  const asked = await beginPasskeySignIn();
  const [{ id }] = await listOwnPasskeys(user);
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 6 * 60_000);
  const old = await beginPasskeySignIn().finally(() => clock.mockRestore());
  for (const bad of [
    device.sign(old),
    device.sign(asked, { verified: false }),
    device.sign({ ...asked, origin: "https://lookalike.example.com" }),
    device.sign({ ...asked, options: { ...asked.options, challenge: "AAAA" } }),
    device.sign(await beginRemovingPasskey(user, id)),
    { ...newAuthenticator().sign(asked), id: answer.id, rawId: answer.id },
    newAuthenticator().sign(asked),
    { id: answer.id },
    { id: "\0" },
    null,
  ])
    await expect(signInWithPasskey(bad)).rejects.toMatchObject({ code: "unauthenticated" });
});

test("a passkey does not sign in a user who is disabled, or who comes from the provider", async () => {
  const [disabled, linked] = [await userWithPasskey(), await userWithPasskey()];
  await changeUser(COMMAND_LINE, disabled.user.email, { disabled: true });
  await runtime().db
    .$client`update users set issuer = 'https://login.example.com/', subject = 's' where id = ${linked.user.id}`;
  await expect(signIn(disabled.device)).rejects.toThrow("disabled");
  await expect(signIn(linked.device)).rejects.toThrow("single sign-on");
});

test("a password alone neither adds a second passkey nor removes the first", async () => {
  const [{ user, signInId, device }, stranger] = [await userWithPasskey(), await userWithPasskey()];
  const [{ id }] = await listOwnPasskeys(user);
  const remove = async (by) => removeOwnPasskey(user, id, by.sign(await beginRemovingPasskey(user, id)), signInId);
  for (const attempt of [
    () => addDevice(user, signInId),
    () => addDevice(user, signInId, stranger.device),
    () => remove(stranger.device),
  ])
    await expect(attempt()).rejects.toMatchObject({ code: "passkey_required" });

  const elsewhere = await signIn(device);
  const spare = await addDevice(user, signInId, device);
  await remove(spare);
  expect([await findSignedInUser(elsewhere), (await findSignedInUser(signInId)).id]).toEqual([null, user.id]);
  await expect(signIn(device)).rejects.toThrow("not accepted");
});

test("while passkeys are required, a password reaches only as far as adding a first one", async () => {
  const [ready, newcomer] = [await userWithPasskey(), await newSignedInUser()];
  const byPassword = await withPassword(ready.user);
  await requirePasskeys();
  expect([await findSignedInUser(byPassword), await findUserWithoutPasskey(byPassword)]).toEqual([null, null]);
  await expect(withPassword(ready.user)).rejects.toMatchObject({ code: "passkey_required" });
  expect(await findSignedInUser(ready.signInId)).not.toBeNull();

  const other = await withPassword(newcomer);
  expect(await findSignedInUser(newcomer.signInId)).toBeNull();
  const user = await findUserWithoutPasskey(newcomer.signInId);
  const device = await addDevice(user, newcomer.signInId);
  expect(await findSignedInUser(newcomer.signInId)).toMatchObject({ id: user.id });
  expect([await findSignedInUser(other), await findUserWithoutPasskey(other)]).toEqual([null, null]);

  const [{ id }] = await listOwnPasskeys(user);
  const answer = device.sign(await beginRemovingPasskey(user, id));
  await expect(removeOwnPasskey(user, id, answer, newcomer.signInId)).rejects.toThrow("your last one");
  expect(await listOwnPasskeys(user)).toHaveLength(1);
});

test("another admin or the command line gives a way back from a lost passkey, and a reset ends it too", async () => {
  const [lost, taken] = [await userWithPasskey("admin"), await userWithPasskey()];
  await requirePasskeys();
  await expect(resetPasskeys(lost.user, lost.user.email)).rejects.toThrow("Ask another admin");
  await expect(resetPasskeys(taken.user, lost.user.email)).rejects.toMatchObject({ code: "forbidden" });
  expect(await resetPasskeys(COMMAND_LINE, lost.user.email)).toMatchObject({ removed: 1 });
  expect(await findSignedInUser(lost.signInId)).toBeNull();
  expect(await findUserWithoutPasskey(await withPassword(lost.user))).toMatchObject({ id: lost.user.id });

  await resetPassword(COMMAND_LINE, taken.user.email);
  await expect(signIn(taken.device)).rejects.toThrow("not accepted");
  await expect(addDevice(taken.user, taken.signInId)).rejects.toThrow("signed out");
});

test.each([
  ["https://holdshort.example.com:8443", { id: "holdshort.example.com", origin: "https://holdshort.example.com:8443" }],
  ["http://[::1]:3000", { id: "localhost", origin: "http://localhost:3000" }],
  ["http://holdshort.example.com", null],
  ["https://192.0.2.7", null],
])("at %s, passkeys are for %j, and can be required only if they work", async (url, party) => {
  serveAt(url);
  expect(relyingParty()).toEqual(party);
  if (!party) await expect(setPasskeyRequirement(COMMAND_LINE, { required: true })).rejects.toThrow("HOLDSHORT_URL");
});
