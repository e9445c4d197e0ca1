// People copy these policies, so they must not allow what their names rule out.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { SAMPLE_POLICY } from "@/server/demo/policy";
import { newAgent } from "@/test/actors";
import { clientFor, withApi } from "@/test/api";
import { call } from "@/test/client";
import { applyPolicy } from "./apply";
import { conditionFault } from "./condition";

const t = withApi();
const page = readFileSync("docs/policy.md", "utf8");

async function statuses(agent, tool, calls) {
  const reviews = await Promise.all(calls.map((args) => agent.create(call(tool, args))));
  return [...new Set(reviews.map(({ status }) => status))];
}

test("the policy in the manual", async () => {
  await applyPolicy(COMMAND_LINE, /```yaml\n(.*?)```/s.exec(page)[1]);
  const agent = clientFor((await newAgent("support-bot")).key);
  const refunds = (...calls) => statuses(agent, "issue_refund", calls);
  expect(await refunds({ order: 1, amount: 25 }, { amount: 1, method: "original" })).toEqual(["decided"]);
  expect(await refunds({ amount: 5, method: "GIFT_CARD" }, { amount: 5, method: " gift card" })).toEqual(["rejected"]);
  const odd = [{ amount: -5000 }, { amount: "5" }, { amount: 5, method: "voucher" }, { amount: 5, currency: "BTC" }];
  expect(await refunds(...odd)).toEqual(["pending"]);

  const [inside, outside] = ["someone@example.com", "someone@example.org"];
  expect(await statuses(agent, "send_email", [{ to: [inside], subject: "Hello" }])).toEqual(["decided"]);
  const leaks = [
    { to: [], bcc: [outside] },
    { to: [inside], cc: [outside] },
    { to: [`${outside},${inside}`] },
    { to: { [inside]: outside } },
  ];
  expect(await statuses(agent, "send_email", leaks)).toEqual(["pending"]);
});

test("each condition in the manual's table can be applied", () => {
  const rows = /\| To catch.*?\n\n/s.exec(page)[0].matchAll(/\| `(.*)` \|/g);
  const faults = Array.from(rows, ([, condition]) => conditionFault(condition.replaceAll("\\|", "|")));
  expect(new Set(faults)).toEqual(new Set([null]));
});

test("the demo's policy", async () => {
  await applyPolicy(COMMAND_LINE, SAMPLE_POLICY);
  expect(await statuses(t.agent, "refund_invoice", [{ amount: 100, currency: "USD" }])).toEqual(["decided"]);
  expect(await statuses(t.agent, "refund_invoice", [{ amount: -5000, currency: "USD" }])).toEqual(["pending"]);
  expect((await t.agent.create(call("deploy_service", { environment: "Prod" }))).approvals.needed).toBe(2);
});
