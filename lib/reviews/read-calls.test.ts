import { expect, test } from "vitest";
import { withApi } from "@/test/api";
import { ok } from "@/test/client";
import { toolFailure } from "@/test/payloads";
import { readCalls } from "./read-calls";
import { readWholeTurns } from "./read-whole-turns";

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
