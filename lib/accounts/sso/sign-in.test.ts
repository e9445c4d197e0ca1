import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { addTokenFor } from "@/lib/accounts/add-token";
import { addUser } from "@/lib/accounts/add-user";
import { changePassword } from "@/lib/accounts/change-password";
import { changeUser } from "@/lib/accounts/change-user";
import { redeemLink } from "@/lib/accounts/redeem-link";
import { resetPassword } from "@/lib/accounts/reset-password";
import { completeSetup, issueSetupLink } from "@/lib/accounts/setup";
import { signInWithPassword } from "@/lib/accounts/sign-in";
import { unlinkUser } from "@/lib/accounts/unlink";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { authenticate } from "@/lib/credentials/authenticate";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { findReaders, reaches } from "@/lib/notifications/drivers/email/readers";
import { applyPolicy } from "@/lib/policy/apply";
import { staffOf } from "@/lib/policy/deciders";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { auditOf, newAddress, newSignedInUser, PASSWORD, race, secretOf } from "@/test/accounts";
import { agentClient } from "@/test/api";
import { call } from "@/test/client";
import { withRuntime } from "@/test/database";
import { startReceiver } from "@/test/notifications";
import { SSO_SETTINGS } from "@/test/sso";
import { readIdentity } from "./identity";
import { fetchOverage, overageAddress } from "./overage";
import { readSsoSettings } from "./settings";
import { signInWithIdentity } from "./sign-in";

const sso = readSsoSettings(SSO_SETTINGS);
withRuntime({ sso });

const person = (rest) => ({ sub: randomUUID(), email: newAddress(), email_verified: true, groups: ["staff"], ...rest });

/** The signed-in user, or the reason for the refusal. */
async function enter(claims, changes = {}) {
  const settings = { ...sso, ...changes };
  const { refused, signInId } = await signInWithIdentity(settings, readIdentity(settings, claims));
  return refused ?? { ...(await findSignedInUser(signInId)), signInId };
}

test("with passwords off, nothing sets or takes one, and only the provider's sign-ins go on", async () => {
  const setup = secretOf(await issueSetupLink());
  const [old, fromProvider] = [await newSignedInUser(), await enter(person())];
  const invited = await addUser(COMMAND_LINE, { email: newAddress(), role: "operator" });
  runtime().sso = { ...sso, passwords: false };
  onTestFinished(() => {
    runtime().sso = sso;
  });
  const chosen = { name: "Sample", password: PASSWORD };
  const rows = await auditOf(async () => {
    const results = await race([
      signInWithPassword({ email: old.email, password: PASSWORD }),
      addUser(COMMAND_LINE, { email: newAddress(), role: "admin" }),
      resetPassword(COMMAND_LINE, old.email),
      changePassword(old, { current: PASSWORD, password: PASSWORD }, null),
      redeemLink({ purpose: "invitation", secret: secretOf(invited.invite_url), ...chosen }),
      completeSetup({ secret: setup, email: newAddress(), ...chosen }),
    ]);
    expect(results).toEqual(Array(6).fill("forbidden"));
    expect(await issueSetupLink()).toBeNull();
  });
  expect(rows).toMatchObject([{ action: "sign_in.failed", data: { reason: "passwords_off" } }]);
  expect(await findSignedInUser(old.signInId)).toBeNull();
  expect(await findSignedInUser(fromProvider.signInId)).toMatchObject({ id: fromProvider.id });
});

test("groups give the role and queues at each sign-in, and the subject says who it is", async () => {
  const claims = person({ groups: ["staff", "accounting", "constructor", 7] });
  const { db } = runtime();
  const inFinance = async () => [
    (await staffOf(db, "finance")).some(({ email }) => email === claims.email),
    reaches((await findReaders(db, claims.email))[0], "finance"),
  ];
  const [first, twin] = await Promise.all([enter(claims), enter(claims)]);
  expect(first).toMatchObject({ id: twin.id, role: "operator", queues: ["default", "finance"] });
  expect(await inFinance()).toEqual([true, true]);
  await enter({ ...claims, groups: "staff" });
  expect(await inFinance()).toEqual([false, false]);

  const rows = await auditOf(() => enter({ ...claims, email: newAddress(), groups: ["staff", "audit"] }));
  expect(rows).toMatchObject([
    { action: "user.role_changed", data: { to: "auditor" } },
    { action: "user.signed_in", by: claims.email, data: { issuer: "https://login.example.com/" } },
  ]);
  expect(await race([changeUser(COMMAND_LINE, claims.email, { role: "admin" })])).toEqual(["conflict"]);
});

test("claims are read from both places, and one address cannot vouch for another", () => {
  const nested = { ...sso, groupsClaim: "realm.roles" };
  const userInfo = { email: "a@example.com", email_verified: "true", realm: { roles: ["admins"] } };
  expect(readIdentity(nested, { sub: "1" }, userInfo)).toMatchObject({ role: "admin", verified: true });
  expect(readIdentity(nested, { sub: "1", email: "b@example.com" }, userInfo).verified).toBe(false);
});

test("an account is linked only by a verified address, once, and loses its password", async () => {
  const { id, email, signInId } = await newSignedInUser();
  const lax = { requireVerifiedEmail: false };
  expect(await enter(person({ email, email_verified: false }), lax)).toBe("unverified_email");
  expect(await enter(person({ email: email.toUpperCase() }))).toMatchObject({ id });
  expect(await findSignedInUser(signInId)).toBeNull();
  expect(await race([signInWithPassword({ email, password: PASSWORD })])).toEqual(["unauthenticated"]);

  expect(await enter(person({ email }))).toBe("email_taken");
  await unlinkUser(COMMAND_LINE, email);
  expect(await enter(person({ email }))).toMatchObject({ id });
  expect(await enter(person({ email }), { issuer: "https://new.example.com" })).toMatchObject({ id });

  expect(await enter(person({ email: undefined }))).toBe("no_email");
  await enter(person({ email: "kate@example.com" }));
  await unlinkUser(COMMAND_LINE, "kate@example.com");
  expect(await enter(person({ email: "\u212Aate@example.com" }))).toBe("no_email");
  expect(await enter(person({ email_verified: undefined }))).toBe("unverified_email");
  expect(await enter(person({ email_verified: undefined }), lax)).toMatchObject({ role: "operator" });
});

test("leaving every group ends all access until the person is back, and an admin's disabling outlasts that", async () => {
  const claims = person();
  const { email, signInId } = await enter(claims);
  const { token } = await addTokenFor(COMMAND_LINE, email);
  const out = { ...claims, groups: ["accounting"] };
  expect(await enter(out)).toBe("no_group");
  expect([await findSignedInUser(signInId), await authenticate(token)]).toEqual([null, null]);
  await enter(claims);
  expect(await authenticate(token)).toMatchObject({ email });

  await enter(out);
  await changeUser(COMMAND_LINE, email, { disabled: true });
  expect(await enter(claims)).toBe("disabled");
  await unlinkUser(COMMAND_LINE, email);
  expect(await enter(claims)).toBe("disabled");
});

test("a refused person gets no account, and at most five audit rows", async () => {
  const claims = person({ groups: undefined });
  const rows = await auditOf(() => Promise.all(Array.from({ length: 8 }, () => enter(claims))));
  const row = { action: "sign_in.failed", data: { email: claims.email, subject: claims.sub, reason: "no_group" } };
  expect(rows).toMatchObject(Array(5).fill(row));
});

test("a reset link is the way back in for an admin from the provider", async () => {
  const { email } = await enter(person({ groups: ["admins"] }));
  const { url } = await resetPassword(COMMAND_LINE, email);
  await redeemLink({ purpose: "reset", secret: secretOf(url), password: PASSWORD });
  const signInId = await signInWithPassword({ email, password: PASSWORD });
  expect(await findSignedInUser(signInId)).toMatchObject({ role: "admin" });
});

test.each([
  ["leaves its group", (claims) => enter({ ...claims, groups: ["staff"] })],
  ["is unlinked", ({ email }) => unlinkUser(COMMAND_LINE, email)],
])("a review escalates when the only member of its queue %s", async (_name, leave) => {
  const rule = "{ name: all, when: { tool: pay }, effect: review, queue: finance }";
  await applyPolicy(COMMAND_LINE, `{ queues: [{ name: finance, members: [] }], rules: [${rule}] }`);
  const claims = person({ groups: ["staff", "accounting"] });
  await enter(claims);
  const agent = await agentClient();
  const review = await agent.create(call("pay", {}));
  await sweep();
  expect((await agent.read(review)).queue).toBe("finance");
  await leave(claims);
  await sweep();
  expect((await agent.read(review)).queue).toBe("managers");
});

test("Entra ID vouches for an address with xms_edov, and an address that it does not vouch for links nothing", async () => {
  const { email } = await addUser(COMMAND_LINE, { email: newAddress(), role: "operator" });
  for (const claims of [{}, { xms_edov: false }, { xms_edov: "0" }, { xms_edov: true, email_verified: false }]) {
    expect(await enter(person({ email, email_verified: undefined, ...claims }))).toBe("unverified_email");
  }
  expect(await enter(person({ email, email_verified: undefined, xms_edov: true }))).toMatchObject({ email });
  expect(await enter(person({ email_verified: undefined, xms_edov: "1" }))).toHaveProperty("signInId");
});

test.each([{ _claim_names: { groups: "src1" } }, { hasgroups: true }])(
  "a token that leaves out a long list of groups is refused, and disables nobody (%#)",
  async (sign) => {
    const member = person();
    const { signInId } = await enter(member);
    const overage = { groups: undefined, ...sign };
    expect([await enter({ ...member, ...overage }), await enter(person(overage))]).toEqual([
      "groups_withheld",
      "groups_withheld",
    ]);
    expect(await findSignedInUser(signInId)).toMatchObject({ email: member.email });
    expect(await enter({ ...member, ...overage, roles: ["staff"] }, { groupsClaim: "roles" })).toMatchObject({
      email: member.email,
    });
  },
);

const overageAt = (endpoint) =>
  person({ groups: undefined, _claim_names: { groups: "src1" }, _claim_sources: { src1: { endpoint } } });

test("a long list of groups is fetched with the person's own access token, and only over a private link", async () => {
  const graph = await startReceiver({ body: { value: ["other", "audit"] } });
  const claims = overageAt(`${graph.url}/v1.0/users/sample/getMemberObjects`);
  const fetched = await fetchOverage(sso, claims, "sample-token");
  expect(readIdentity(sso, claims, {}, fetched)).toMatchObject({ role: "auditor", groupsWithheld: false });
  expect(graph.requests).toMatchObject([
    { method: "POST", headers: { authorization: "Bearer sample-token" }, body: '{"securityEnabledOnly":false}' },
  ]);
  for (const step of [403, { body: { error: {} } }, { status: 307, headers: { location: graph.url } }]) {
    graph.script(step);
    expect(await fetchOverage(sso, claims, "sample-token")).toBeUndefined();
  }
  expect(overageAddress(sso, overageAt("https://graph.windows.net/tenant/users/sample/getMemberObjects")).href).toBe(
    "https://graph.microsoft.com/v1.0/me/getMemberObjects",
  );
  expect(overageAddress(sso, overageAt("http://graph.example.com/getMemberObjects"))).toBeNull();
});

test("with Google, roles come from the Workspace domain and from addresses that it is the authority on", () => {
  const google = readSsoSettings({
    ...SSO_SETTINGS,
    HOLDSHORT_OIDC_ISSUER: "https://accounts.google.com",
    HOLDSHORT_OIDC_GROUPS: '{"domain:Example.com":{"role":"operator"},"email:Admin@example.com":{"role":"admin"}}',
  });
  const read = (email, claims) => readIdentity(google, { sub: "1", email, email_verified: true, ...claims });
  expect(read("staff@example.com", { hd: "example.com" })).toMatchObject({ role: "operator", verified: true });
  expect(read("admin@example.com", { hd: "example.com" }).role).toBe("admin");
  // A personal account that was opened with a company's address.
  expect(read("admin@example.com")).toMatchObject({ role: null, verified: false });
  expect(read("admin@example.com", { hd: "example.com", email_verified: false }).role).toBe("operator");
  expect(
    read("staff@example.org", { hd: "example.org", groups: ["email:admin@example.com", "domain:example.com"] }).role,
  ).toBeNull();
});
