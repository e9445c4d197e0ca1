import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { readWholeTurns } from "@/lib/reviews/queries/read-whole-turns";
import { withApi } from "@/test/api";
import { ok } from "@/test/client";
import { toolFailure } from "@/test/payloads";
import { decideMany } from "./decide-many";
import { readCalls } from "./read-calls";

const t = withApi();
const post = (args, rest = {}) => t.agent.create({ pending_action: { tool: "apply", arguments: args }, ...rest });

test("only a call that shows whole, with nothing else to know, may be approved among many", async () => {
  ok(await t.operator.decide(await post({ again: true }), "reject"));
  const reviews = [
    await post({ password: "dummy-value" }),
    await post({ text: "long ".repeat(500) }),
    await post({ list: Array(90).fill(1) }),
    await post({ n: 1 }, { risk_level: "high" }),
    await post({ n: 2 }, { requested_by: t.operator.email }),
    await post({ again: true }),
    await t.agent.create(toolFailure()),
  ];
  const calls = await readCalls(t.operator.actor, [...reviews.map(({ id }) => id), "no-such-review"]);
  expect(calls.map(({ barred }) => barred.approve)).toEqual([
    null,
    ...["too long", "too long", "confirming", "someone else", "rejected before", "does not take"].map((why) =>
      expect.stringContaining(why),
    ),
  ]);
  expect(calls.filter(({ barred }) => barred.reject)).toEqual([]);
  expect(calls[1].review.tool_call).toBeNull();
  expect(JSON.stringify(calls)).not.toContain("dummy-value");
  await expect(readCalls(t.auditor.actor, [reviews[0].id])).rejects.toMatchObject({ code: "forbidden" });
});

const aboutCall = (tool) => ({ pending_action: { tool, arguments: {} } });
const act = async (user, review, verb, body) => ok(await user.act(review, verb, body));

test.each([
  ["edited by manager", {}, async (review) => ok(await t.manager.edit(review, '{"n":"other"}'))],
  ["assigned to manager", {}, (review) => act(t.manager, review, "assign", { assignee: t.manager.email })],
  ["comment by manager", {}, (review) => act(t.manager, review, "comments", { text: "Not yet" })],
  ["halted by #", { task_id: "halted" }, () => t.agent.create(toolFailure({ task_id: "halted" }))],
  ["may be stale", { staleness_indicator: true }, () => {}],
  ["may be stale", { timestamp: "2020-01-01T00:00:00Z" }, () => {}],
])("a call is not plain if: %s", async (why, rest, spoil) => {
  await applyPolicy(COMMAND_LINE, "rules: [{ name: two, when: { tool: pair }, effect: review, approvals: 2 }]");
  const review = await t.agent.create({ ...aboutCall("pair"), ...rest });
  await spoil(review);
  const [{ barred, caution }] = await readCalls(t.operator.actor, [review.id]);
  expect([barred, caution]).toEqual([
    { approve: expect.stringContaining(why), reject: null },
    expect.stringContaining(why),
  ]);

  // The same holds where it came after the dialog was read.
  const inDialog = { ...t.operator.actor, via: "web" };
  const reviews = [{ id: review.id, version: review.version }];
  expect(await decideMany(inDialog, { type: "approve", reviews })).toMatchObject([{ ok: false }]);
});

test("a user's own comment and assignment leave a call plain", async () => {
  const review = await t.agent.create(aboutCall("own"));
  await act(t.operator, review, "comments", { text: "Checked" });
  await act(t.operator, review, "assign", { assignee: t.operator.email });
  expect(await readCalls(t.operator.actor, [review.id])).toMatchObject([{ barred: { approve: null }, caution: null }]);
});

test("the first page brings the rest of a turn that begins on it", async () => {
  const turn = { session_id: "run", group_id: "turn" };
  const head = await post({ n: "head" }, { ...turn, risk_level: "critical" });
  for (let n = 0; n < 50; n++) await post({ filler: n });
  const tail = await post({ n: "tail" }, turn);
  const stranger = await post({ n: "stranger" }, { ...turn, session_id: "another run" });
  const ids = (await readWholeTurns(t.operator.actor, {})).items.map(({ id }) => id);
  expect(ids).toEqual(expect.arrayContaining([head.id, tail.id]));
  expect(ids).not.toContain(stranger.id);
});
