import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { dryRunPolicy } from "./dry-run";
import { placeRule } from "./place-rule";

const t = withApi();
const policy = (...rules) => JSON.stringify({ rules });
const rule = (name, effect, when, rest) => ({ name, effect, when, ...rest });

test("a dry run tells what a draft changes against the policy in force, and repeats no old alarm", async () => {
  const [paid, mailed] = [await t.agent.create(call("pay", {})), await t.agent.create(call("mail", {}))];
  for (const review of [paid, mailed]) ok(await t.operator.decide(review, "reject"));
  const inForce = [rule("pay", "allow", { tool: "pay" }), rule("hidden", "deny", { tool: "pay" })];
  await applyPolicy(COMMAND_LINE, policy(...inForce));
  async function tried(...rules) {
    const { differences, warnings } = await dryRunPolicy(COMMAND_LINE, policy(...rules));
    const changes = Object.entries(differences).flatMap(([type, { examples }]) =>
      examples.map(({ review }) => [type, review.id]),
    );
    return { changes, standing: warnings.map(({ standing }) => standing === true) };
  }

  expect(await tried(rule("other", "deny", { tool: "other" }), ...inForce)).toEqual({ changes: [], standing: [true] });
  expect(
    await tried(rule("mail", "allow", { tool: "mail" }), rule("late", "deny", { tool: "mail" }), ...inForce),
  ).toEqual({
    changes: [["overruled", mailed.id]],
    standing: [false, true],
  });
  // Going back to the policy that the review arrived under is a change too.
  expect((await tried()).changes).toEqual([["reviewed", paid.id]]);
});

const suggested = rule("suggested", "allow", { agent: "bot", tool: "look_up" });
const all = rule("all", "review", {});
const large = rule("large", "review", { condition: "args.n > 5" });

test.each([
  ["ahead of a plain rule that catches its calls", [all], { index: 0, behind: [] }],
  [
    "ahead of it although strict rules for other calls follow",
    [
      all,
      rule("a", "deny", { tool: "drop_*" }),
      rule("b", "deny", { agent: "another" }),
      rule("c", "deny", { kind: "snapshot" }),
    ],
    { index: 0, behind: [] },
  ],
  ["between a strict rule and a plain one", [large, all], { index: 1, behind: ["large"] }],
  [
    "nowhere if a strict rule catches all its calls",
    [rule("two", "review", { tool: "look_*" }, { approvals: 2 }), large],
    { covered_by: "two", strict: "two" },
  ],
  [
    "nowhere if a rule asks for a passkey for all its calls",
    [rule("key", "review", { tool: "look_*" }, { confirm_with: "passkey" })],
    { covered_by: "key", strict: "key" },
  ],
  ["nowhere if it would have to pass a strict rule", [all, large], { covered_by: "all", strict: "large" }],
])("a suggested rule goes %s", async (_, rules, place) => {
  expect(await placeRule(COMMAND_LINE, policy(...rules, suggested), rules.length)).toEqual(place);
  expect(await placeRule(COMMAND_LINE, policy(suggested, ...rules), 0)).toEqual(place);
});

test("only an admin has a rule placed", () =>
  expect(placeRule(t.manager.actor, policy(suggested), 0)).rejects.toMatchObject({ code: "forbidden" }));
