import { expect, test } from "vitest";
import { readState } from "@/lib/reviews/queries/read-state";
import { agentClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { toolFailure } from "@/test/payloads";

const t = withApi();
const othersOf = async ({ id }) => (await readState(t.operator.actor, id)).other_halts.map(({ number }) => number);
const place = (task_id, session_id) => ({ task_id, session_id });

test.each([
  [place("task", "run"), place("task", "another run"), true],
  [place("task", "run"), place(undefined, "run"), true],
  [place(undefined, "run"), place("task", "run"), true],
  [place("task", "run"), place("another task", "run"), false],
  [place(undefined, "run"), place(undefined, "another run"), false],
])("a review at %o names one at %o exactly if a call would still be refused", async (here, there, halted) => {
  const agent = await agentClient();
  const [first, second] = [await agent.create(toolFailure(here)), await agent.create(toolFailure(there))];
  await t.other.create(toolFailure(here));
  const expected = halted ? [second.number] : [];
  expect(await othersOf(first)).toEqual(expected);

  ok(await t.operator.decide(first, "requeue", { confirm: true, context: "Mended" }));
  expect(await othersOf(first)).toEqual(expected);
  expect((await agent.post(call("pay", {}, here))).status).toBe(halted ? 409 : 201);
});

test("a call names every review that halts it", async () => {
  const here = place("twice", "twice");
  const review = await t.agent.create(call("pay", {}, here));
  const halts = [await t.agent.create(toolFailure(here)), await t.agent.create(toolFailure(here))];
  expect(await othersOf(review)).toEqual(halts.map(({ number }) => number));
});
