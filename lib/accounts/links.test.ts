import { expect, test } from "vitest";
import { accountLinks, agentKeys, audit, throttles, tokens, users } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { auditOf, lapse, newAddress, newSignedInUser, PASSWORD, race, secretOf } from "@/test/accounts";
import { newAgent, newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { addUser } from "./add-user";
import { changeUser } from "./change-user";
import { listUsers } from "./list-users";
import { findLinkHolder, redeemLink } from "./redeem-link";
import { resetPassword } from "./reset-password";
import { isSetupLinkLive } from "./setup";
import { signInWithPassword } from "./sign-in";

const logged = withRuntime();

async function invite() {
  const { email, invite_url } = await addUser(COMMAND_LINE, { email: newAddress(), role: "operator" });
  return { email, secret: secretOf(invite_url) };
}
const join = (secret, password = PASSWORD) => redeemLink({ purpose: "invitation", secret, name: "Sample", password });
const listed = async (email) => (await listUsers(COMMAND_LINE)).find((user) => user.email === email);

test("an invitation survives being looked at and a refused form, and works once", async () => {
  const { email, secret } = await invite();
  const rows = await auditOf(async () => {
    expect(await findLinkHolder("invitation", secret)).toMatchObject({ email });
    expect(await race([join(secret, "short")])).toEqual(["invalid_request"]);
    expect(await listed(email)).toMatchObject({ status: "invited", link_expired: false });
    expect(await race([join(secret), join(secret), join(secret)])).toEqual(["not_found", "not_found", "ok"]);
  });
  expect(rows).toEqual([{ action: "user.joined", by: email, data: { email } }]);
  expect(await listed(email)).toMatchObject({ status: "active", name: "Sample" });
});

test("a link serves only its own purpose", async () => {
  const { secret } = await invite();
  expect(await isSetupLinkLive(secret)).toBe(false);
  expect(await findLinkHolder("reset", secret)).toBeNull();
});

test("an invitation expires", async () => {
  const { email, secret } = await invite();
  await lapse(accountLinks, "expiresAt");
  expect(await race([join(secret)])).toEqual(["not_found"]);
  expect(await listed(email)).toMatchObject({ status: "invited", link_expired: true });
});

test("inviting again ends the earlier link", async () => {
  const { email, secret } = await invite();
  const { purpose, url } = await resetPassword(COMMAND_LINE, email);
  expect(purpose).toBe("invitation");
  expect(await race([join(secret)])).toEqual(["not_found"]);
  expect(await race([join(secretOf(url))])).toEqual(["ok"]);
});

test("disabling a user ends their link for good", async () => {
  const { email, secret } = await invite();
  await changeUser(COMMAND_LINE, email, { disabled: true });
  expect(await race([resetPassword(COMMAND_LINE, email)])).toEqual(["conflict"]);
  await changeUser(COMMAND_LINE, email, { disabled: false });
  expect(await race([join(secret)])).toEqual(["not_found"]);
});

test("a reset ends the password and the sign-ins, and its link sets a new password", async () => {
  const [admin, { email, signInId }] = [await newUser("admin"), await newSignedInUser()];
  const rows = await auditOf(async () => {
    const { url } = await resetPassword(admin, email);
    expect(await findSignedInUser(signInId)).toBeNull();
    expect(await listed(email)).toMatchObject({ status: "reset" });
    await redeemLink({ purpose: "reset", secret: secretOf(url), password: "another pass phrase" });
  });
  expect(rows).toEqual([
    { action: "password.reset", by: admin.email, data: { email } },
    { action: "password.changed", by: email, data: { email } },
  ]);
  expect(await race([signInWithPassword({ email, password: PASSWORD })])).toEqual(["unauthenticated"]);
  expect(await race([signInWithPassword({ email, password: "another pass phrase" })])).toEqual(["ok"]);
});

test("admins cannot lock themselves out with a reset", async () => {
  const admin = await newUser("admin");
  await expect(resetPassword(admin, admin.email)).rejects.toThrow("on your account page");
});

test("no password, key, token or link is stored or logged as it is", async () => {
  const mistyped = "p4ssword@typed.as.address";
  await newSignedInUser();
  await race([signInWithPassword({ email: mistyped, password: PASSWORD })]);
  const secrets = [PASSWORD, mistyped, (await invite()).secret, (await newAgent()).key, (await newUser("admin")).token];
  const tables = [users, tokens, agentKeys, accountLinks, throttles, audit];
  const rows = await Promise.all(tables.map((table) => runtime().db.select().from(table)));
  for (const secret of secrets) expect(JSON.stringify([rows, logged])).not.toContain(secret);
});
