import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { authenticate } from "@/lib/credentials/authenticate";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { auditOf, newSignedInUser, PASSWORD, race } from "@/test/accounts";
import { newAgent, newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { addOwnToken, addTokenFor } from "./add-token";
import { changeName } from "./change-name";
import { changePassword } from "./change-password";
import { listOwnTokens } from "./list-tokens";
import { revokeOwnToken } from "./revoke-token";
import { signInWithPassword } from "./sign-in";

withRuntime();

const change = (user, current, password = "another pass phrase") =>
  changePassword(user, { current, password }, user.signInId);

test("users change their name", async () => {
  const user = await newUser("auditor");
  expect(await auditOf(() => changeName(user, " מבקר 🔍 "))).toEqual([
    { action: "user.renamed", by: user.email, data: { email: user.email, from: "Sample auditor", to: "מבקר 🔍" } },
  ]);
  expect(await race([changeName(user, "")])).toEqual(["invalid_request"]);
  expect(await authenticate(user.token)).toMatchObject({ name: "מבקר 🔍" });
});

test("a new password signs out every other browser", async () => {
  const user = await newSignedInUser();
  const { email } = user;
  const elsewhere = await signInWithPassword({ email, password: PASSWORD });
  expect(await auditOf(() => change(user, PASSWORD, "caf\u00e9 pass phrase"))).toEqual([
    { action: "password.changed", by: email, data: { email } },
  ]);
  expect(await findSignedInUser(elsewhere)).toBeNull();
  expect(await findSignedInUser(user.signInId)).toMatchObject({ email });
  expect(await race([signInWithPassword({ email, password: "cafe\u0301 pass phrase" })])).toEqual(["ok"]);
});

test("guesses at the current password are limited", async () => {
  const user = await newSignedInUser();
  const codes = await race([1, 2, 3, 4, 5, 6].map(() => change(user, "a wrong guess")));
  expect(codes).toEqual([...Array(5).fill("invalid_request"), "rate_limited"]);
});

test("of two changes from one password, one wins", async () => {
  const user = await newSignedInUser();
  expect(await race([change(user, PASSWORD), change(user, PASSWORD)])).toEqual(["invalid_request", "ok"]);
});

test("users create and revoke their own tokens", async () => {
  const user = await newUser("operator");
  const rows = await auditOf(async () => {
    expect(await race([addOwnToken(user, "")])).toEqual(["invalid_request"]);
    const { token } = await addOwnToken(user, "Weekly report");
    expect(await authenticate(token)).toMatchObject({ id: user.id });
    const { id } = (await listOwnTokens(user)).find(({ name }) => name === "Weekly report");
    expect(await race([revokeOwnToken(user, id), revokeOwnToken(user, id)])).toEqual(["not_found", "ok"]);
    expect(await authenticate(token)).toBeNull();
  });
  expect(rows).toMatchObject([
    { action: "token.created", by: user.email, data: { name: "Weekly report" } },
    { action: "token.revoked", by: user.email, data: { name: "Weekly report" } },
    { action: "token.refused", data: { reason: "revoked" } },
  ]);
});

test("not even an admin sees, creates or revokes another user's token", async () => {
  const [admin, user] = [await newUser("admin"), await newUser("operator")];
  const [{ id }] = await listOwnTokens(user);
  expect(await listOwnTokens(admin)).toMatchObject([{ hint: admin.token.slice(-4) }]);
  expect(await race([addTokenFor(admin, user.email), revokeOwnToken(admin, id)])).toEqual(["forbidden", "not_found"]);
});

test("only users have an account", async () => {
  for (const actor of [await newAgent(), COMMAND_LINE]) {
    const calls = [
      changeName(actor, "Sample"),
      change(actor, PASSWORD),
      addOwnToken(actor, "Sample"),
      listOwnTokens(actor),
      revokeOwnToken(actor, crypto.randomUUID()),
    ];
    expect(await race(calls)).toEqual(calls.map(() => "forbidden"));
  }
});
