import { beforeAll, expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { obstacleTo } from "@/lib/notifications/drivers/slack/in-place";
import { applyPolicy } from "@/lib/policy/apply";
import { readPolicy } from "@/lib/policy/read";
import { withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { userWithPasskey } from "@/test/passkeys";
import { requestPasskey } from "./confirm";
import { decide } from "./decide";
import { previewEdit } from "./preview-edit";

const t = withApi();
const POLICY = `rules:
  - { name: pairs, when: { tool: pair }, effect: review, approvals: 2, confirm_with: passkey }
  - { name: large, when: { tool: wire, condition: args.amount > 100 }, effect: review, confirm_with: Passkey }
  - { name: small, when: { tool: wire }, effect: review, grants: { for: 1h, calls: 5 } }`;
let [her, him] = [];
beforeAll(async () => {
  await applyPolicy(COMMAND_LINE, POLICY);
  [her, him] = [await userWithPasskey("manager"), await userWithPasskey("manager")];
});

const wire = (amount, rest) => t.agent.create(call("wire", { amount }, rest));
const APPROVE = { type: "approve", version: 1, confirm: true };
const edit = (amount) => ({ ...APPROVE, type: "edit", arguments: JSON.stringify({ amount }) });
const sign = async ({ user, device }, { id }, input = APPROVE) => device.sign(await requestPasskey(user, id, input));
const send = ({ user }, { id }, signed, input = APPROVE) => decide(user, id, input, { signed });
const needsPasskey = (attempt) => expect(attempt).rejects.toMatchObject({ code: "passkey_required" });

test("a passkey approves, and the audit names it", async () => {
  const review = await wire(500);
  expect(review).toMatchObject({ confirm_with: "passkey", requires_confirmation: true });
  expect(await send(her, review, await sign(her, review))).toMatchObject({ status: "decided" });
  expect((await t.history(review)).at(-1).data.passkey).toEqual({ id: expect.any(String), name: "Sample key" });
  expect(ok(await t.agent.resume(review)).action).toBe("run");
});

test("no token, browser without one, list, Slack message or grant approves it, and anyone may reject it", async () => {
  const small = await wire(5, { session_id: "run" });
  ok(await t.manager.decide(small, "approve", { grant: { for: "1h", calls: 5, vary: ["/amount"] } }));
  const review = await wire(500, { session_id: "run" });
  expect(review.status).toBe("pending");
  for (const [type, rest] of [["approve"], ["edit", { arguments: { amount: 1 } }], ["answer", { answer: "Done" }]])
    expect(refusal(await t.manager.decide(review, type, { ...rest, confirm: true }))).toBe("403 passkey_required");
  await needsPasskey(send(her, review));
  const bulk = await t.manager.send("POST", "/decisions", {
    type: "approve",
    reviews: [{ id: review.id, version: 1 }],
  });
  expect(bulk.json.results[0].code).toBeDefined();
  expect(await obstacleTo(review.id)).toBe("it needs a passkey");
  expect(ok(await t.manager.decide(review, "reject")).status).toBe("rejected");
});

test("a signature is good for its own user, review, version, decision and arguments, and no others", async () => {
  const [review, twin] = [await wire(500), await wire(500)];
  await needsPasskey(send(her, twin, await sign(her, review)));
  await needsPasskey(send(him, review, await sign(her, review)));
  await needsPasskey(send(her, review, him.device.sign(await requestPasskey(her.user, review.id, APPROVE))));
  await needsPasskey(send(her, review, await sign(her, review), edit(900)));
  await needsPasskey(send(her, review, await sign(her, review, edit(200)), edit(900)));

  const early = await sign(her, review);
  await send(him, review, await sign(him, review, edit(200)), edit(200));
  const { version } = ok(await t.manager.act(review, "revoke"));
  await expect(send(her, review, early)).rejects.toMatchObject({ code: "version_conflict" });
  await needsPasskey(send(her, review, early, { ...APPROVE, version }));

  const tampered = await sign(her, twin);
  await runtime().db.$client`update reviews set arguments_digest = 'sha256:other' where id = ${twin.id}`;
  await needsPasskey(send(her, twin, tampered));
});

test("an edit cannot get into the rule or out of it without one, nor can a condition that fails", async () => {
  const small = await wire(5);
  expect((await previewEdit(her.user, small.id, '{"amount":500}')).confirm_with).toBe("passkey");
  await needsPasskey(send(her, small, undefined, edit(500)));
  await send(her, small, await sign(her, small, edit(500)), edit(500));
  await needsPasskey(send(her, await wire(500), undefined, edit(5)));
  expect((await wire("a lot")).confirm_with).toBe("passkey");
});

test("each of two approvers needs their own", async () => {
  const review = await t.agent.create(call("pair", {}));
  await send(her, review, await sign(her, review));
  await needsPasskey(send(him, review));
  await expect(requestPasskey(t.manager.actor, review.id, APPROVE)).rejects.toThrow("you have none");
  expect((await send(him, review, await sign(him, review))).status).toBe("decided");
});

test.each([
  ["effect: allow, confirm_with: passkey", "Only a review rule"],
  ["effect: review, confirm_with: password", "Expected one of: passkey"],
  ["effect: review, confirm_with: passkey, grants: { for: 1h, calls: 1 }", "No grant passes"],
])("a rule with %s is refused", (fields, why) =>
  expect(() => readPolicy(`rules: [{ name: a, ${fields} }]`)).toThrow(why),
);
