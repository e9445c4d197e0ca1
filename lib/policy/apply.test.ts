import { expect, test, vi } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { dryRunPolicy } from "@/lib/reviews/queries/dry-run";
import { newUser } from "@/test/actors";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { applyPolicy } from "./apply";
import { exportPolicy, listVersions } from "./versions";

const t = withApi();
const rules = (...list) => JSON.stringify({ rules: list });

test("a dry run shows what would have gone differently, and changes nothing", async () => {
  const pay = (amount) => t.agent.create(call("pay", { amount }));
  const [rejected, edited, approved, big] = [await pay(1), await pay(2), await pay(3), await pay(900)];
  const [drop, odd] = [await t.agent.create(call("drop", {})), await pay("many")];
  await t.agent.create(call("untouched", {}));
  ok(await t.operator.decide(rejected, "reject", { note: "A duplicate" }));
  ok(await t.operator.decide(edited, "edit", { arguments: { amount: 950 } }));
  ok(await t.operator.decide(approved, "approve"));

  const result = await dryRunPolicy(
    COMMAND_LINE,
    rules(
      { name: "small", when: { tool: "pay", condition: "args.amount < 10" }, effect: "allow", queue: "managers" },
      { name: "big", when: { tool: "pay" }, effect: "review", approvals: 2 },
      { name: "drops", when: { tool: "drop" }, effect: "deny" },
      { name: "shadowed", when: { tool: "drop" }, effect: "review" },
    ),
  );
  const ids = (type) => result.differences[type].examples.map(({ review }) => review.id);
  expect(result).toMatchObject({ tried: 7, more: false });
  expect(result.differences.overruled.examples).toMatchObject([
    { review: { id: edited.id }, human: { did: "edited" } },
    { review: { id: rejected.id }, human: { did: "rejected", by: t.operator.email, note: "A duplicate" } },
  ]);
  expect([ids("unreviewed"), ids("denied"), ids("rerouted")]).toEqual([[approved.id], [drop.id], [odd.id, big.id]]);
  expect(result.rules.map(({ caught, failed }) => [caught, failed])).toEqual([
    [4, 1],
    [1, 0],
    [1, 0],
    [0, 0],
  ]);
  expect((await exportPolicy(COMMAND_LINE)).version).toBe(0);
});

test("each change is a version with an audit row, and the same text again is none", async () => {
  const source = "# Ours\nrules:\n  - { name: a, when: { tool: a }, effect: deny }\n  - { name: b, effect: review }\n";
  expect(await applyPolicy(COMMAND_LINE, source)).toEqual({ version: 1, changed: true, warnings: [] });
  expect(await applyPolicy(COMMAND_LINE, source)).toMatchObject({ version: 1, changed: false });
  await applyPolicy(COMMAND_LINE, rules({ name: "c", effect: "deny" }, { name: "b", effect: "review", risk: "high" }));
  expect((await exportPolicy(t.auditor.actor, 1)).source).toBe(source);
  expect((await listVersions(t.manager.actor)).items.map(({ version }) => version)).toEqual([2, 1]);
  const { items } = ok(await t.auditor.get("/audit?action=policy.applied"));
  expect(items).toHaveLength(2);
  expect(items[0].data.rules).toEqual({ added: ["c"], removed: ["a"], changed: ["b"], reordered: false });
});

test("a faulty policy, or one based on an older version, leaves the old one in force", async () => {
  const forward = "rules:\n  - name: f\n    effect: forward\n    to_agent: nobody\n";
  await expect(applyPolicy(COMMAND_LINE, forward)).rejects.toThrow("line 4, rules[0].to_agent: No agent has this name");
  await expect(applyPolicy(COMMAND_LINE, rules(), 1)).rejects.toMatchObject({ code: "version_conflict" });
  expect((await t.agent.create(call("pay", {}))).policy).toMatchObject({ version: 2, rule: "c" });
});

test("only an admin changes or tries a policy, and an operator cannot read it", async () => {
  for (const { actor } of [t.agent, t.operator, t.manager, t.auditor]) {
    for (const verb of [applyPolicy, dryRunPolicy])
      await expect(verb(actor, rules())).rejects.toMatchObject({ code: "forbidden" });
  }
  for (const { actor } of [t.agent, t.operator])
    await expect(exportPolicy(actor)).rejects.toMatchObject({ code: "forbidden" });
  expect((await applyPolicy(await newUser("admin"), rules(), 2)).version).toBe(3);
});

test("warns of members who cannot decide and counts that cannot be reached", async () => {
  const source = `queues:
  - name: desk
    members:
      - ${t.operator.email}
      - ${t.auditor.email}
rules:
  - { name: a, effect: review, queue: desk, approvals: 2 }`;
  expect((await applyPolicy(COMMAND_LINE, source)).warnings).toMatchObject([
    { line: 5, detail: expect.stringContaining("not a user who can decide") },
    { line: 7, detail: expect.stringContaining("escalate at once") },
  ]);
});

test("a policy that another process applied comes into force here", async () => {
  const document = JSON.stringify({ queues: [], rules: [{ name: "elsewhere", when: {}, effect: "deny" }] });
  await runtime().db.$client`
    insert into policies (version, source, document, applied_by) values (99, ${document}, ${document}, '{}')`;
  const ruleNow = async () => (await t.agent.create(call("pay", {}))).policy.rule;
  await vi.waitFor(async () => expect(await ruleNow()).toBe("elsewhere"), { timeout: 20_000 });
});
