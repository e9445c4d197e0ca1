import { beforeEach, expect, test } from "vitest";
import { signIns, throttles } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { endSignIn, findSignedInUser } from "@/lib/credentials/sign-ins";
import { auditOf, lapse, newAddress, newSignedInUser, PASSWORD, race, secretOf } from "@/test/accounts";
import { newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { changeUser } from "./change-user";
import { MAX_UNKNOWN_ADDRESS_ROWS } from "./record-failure";
import { redeemLink } from "./redeem-link";
import { resetPassword } from "./reset-password";
import { signInWithPassword } from "./sign-in";
import { addressKey, countAttempt, MAX_ATTEMPTS } from "./throttle";

withRuntime();
beforeEach(() => runtime().db.delete(throttles));

const attempt = (email, password = PASSWORD) => signInWithPassword({ email, password });
const times = (count, make) => Array.from({ length: count }, make);
const useAttempts = (email, count = MAX_ATTEMPTS) => Promise.all(times(count, () => countAttempt(addressKey(email))));

test("signing in and out is audited, and the address may be typed in any case", async () => {
  const { email } = await newSignedInUser();
  const rows = await auditOf(async () => {
    const signInId = await attempt(` ${email.toUpperCase()} `);
    expect(await findSignedInUser(signInId)).toMatchObject({ email, via: "web" });
    await Promise.all([endSignIn(signInId), endSignIn(signInId)]);
    expect(await findSignedInUser(signInId)).toBeNull();
  });
  expect(rows).toMatchObject([
    { action: "user.signed_in", by: email },
    { action: "user.signed_out", by: email },
  ]);
});

test("a sign-in expires", async () => {
  const { signInId } = await newSignedInUser();
  await lapse(signIns, "expiresAt");
  expect(await findSignedInUser(signInId)).toBeNull();
});

test("a wrong password, an unknown address and a user with no password get one answer", async () => {
  const [user, invited] = [await newSignedInUser(), await newUser("operator")];
  const rows = await auditOf(async () => {
    for (const email of [user.email, newAddress(), invited.email])
      await expect(attempt(email, "a wrong guess")).rejects.toThrow("That email and password do not match.");
  });
  expect(rows).toMatchObject([
    { action: "sign_in.failed", data: { email: user.email, reason: "wrong_password" } },
    { action: "sign_in.failed", data: { email: null, reason: "unknown_user" } },
    { action: "sign_in.failed", data: { email: invited.email } },
  ]);
});

test("only the right password learns that an account is disabled", async () => {
  const { email } = await newSignedInUser();
  await changeUser(COMMAND_LINE, email, { disabled: true });
  await expect(attempt(email, "a wrong guess")).rejects.toThrow("do not match");
  await expect(attempt(email)).rejects.toThrow("This account is disabled");
});

test("malformed credentials are refused", async () => {
  const calls = [attempt("a\0@example.com"), attempt(newAddress(), "x".repeat(1e6)), signInWithPassword(null)];
  expect(await race(calls)).toEqual(calls.map(() => "invalid_request"));
});

test.each(["known", "unknown"])("of 20 parallel guesses at an address that is %s, 5 are checked", async (kind) => {
  const email = kind === "known" ? (await newSignedInUser()).email : newAddress();
  const rows = await auditOf(async () => {
    const codes = await race(times(20, () => attempt(email, "a wrong guess")));
    expect(codes).toEqual([...times(15, () => "rate_limited"), ...times(5, () => "unauthenticated")]);
    await expect(attempt(email)).rejects.toThrow("Try again in 15 minutes");
  });
  expect(rows.map(({ action }) => action).sort()).toEqual([...times(5, () => "sign_in.failed"), "sign_in.throttled"]);
});

test("the limit ends with its window, and a success starts the count again", async () => {
  const { email } = await newSignedInUser();
  await useAttempts(email);
  await lapse(throttles, "endsAt");
  await useAttempts(email, MAX_ATTEMPTS - 1);
  await attempt(email);
  expect(await race([attempt(email)])).toEqual(["ok"]);
});

test("a reset lifts the limit, however long the guessing goes on", async () => {
  const { email } = await newSignedInUser();
  await useAttempts(email);
  const { url } = await resetPassword(COMMAND_LINE, email);
  expect(await race([attempt(email)])).toEqual(["unauthenticated"]);
  await useAttempts(email);
  await redeemLink({ purpose: "reset", secret: secretOf(url), password: "another pass phrase" });
  expect(await race([attempt(email, "another pass phrase")])).toEqual(["ok"]);
});

test("guesses at ever new addresses cannot flood the audit history", async () => {
  const addresses = times(MAX_UNKNOWN_ADDRESS_ROWS + 5, newAddress);
  for (const email of addresses) await useAttempts(email);
  expect(await auditOf(() => race(addresses.map((email) => attempt(email))))).toHaveLength(MAX_UNKNOWN_ADDRESS_ROWS);
});

test("no sign-in outlives a reset that it raced with", async () => {
  const { email } = await newSignedInUser();
  const [signInId] = await Promise.all([attempt(email).catch(() => null), resetPassword(COMMAND_LINE, email)]);
  expect(signInId && (await findSignedInUser(signInId))).toBeNull();
});
