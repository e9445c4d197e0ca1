import { beforeEach, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { agentClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { backdate, endTask, finish, listed, times } from "@/test/insights";
import { clarification, snapshot } from "@/test/payloads";
import { readHealth } from "./read";
import { setThresholds } from "./thresholds";
import { DEFAULT_THRESHOLDS } from "./types";

const t = withApi();
beforeEach(() => setThresholds(COMMAND_LINE, DEFAULT_THRESHOLDS));

const DAY = 86_400_000;
const healthOf = async (agent) => (await readHealth(t.manager.actor, { agent: agent.name })).agents[0];

async function readingOf(agent, signal) {
  const reading = (await healthOf(agent)).readings.find((each) => each.signal === signal);
  expect(await listed(t.manager, reading.filters)).toHaveLength(reading.count);
  return reading;
}

test("clarifications are bad above 15% of enough tasks, within the week", async () => {
  const agent = await agentClient();
  await backdate(await agent.create(clarification()), Date.now() - 8 * DAY);
  await times(3, () => agent.create(clarification()));
  expect(await readingOf(agent, "clarifications")).toMatchObject({ state: "too_few", value: null });
  await times(19, (index) => endTask(agent, `task-${index}`));
  expect(await readingOf(agent, "clarifications")).toMatchObject({ state: "too_few", count: 3, sample: 19 });
  await endTask(agent, "last", "failed");
  expect(await readingOf(agent, "clarifications")).toMatchObject({ state: "fine", value: 15 });
  await agent.create(clarification());
  expect(await readingOf(agent, "clarifications")).toMatchObject({ state: "alert", value: 20 });
});

test.each([0, 5])("many clarifications are bad although only %i tasks ended", async (tasks) => {
  await setThresholds(COMMAND_LINE, { minimum_sample: 8 });
  const agent = await agentClient();
  await times(tasks, (index) => endTask(agent, `task-${index}`));
  await times(7, () => agent.create(clarification()));
  expect((await readingOf(agent, "clarifications")).state).toBe("too_few");
  await agent.create(clarification());
  expect(await readingOf(agent, "clarifications")).toMatchObject({ state: "alert", count: 8, sample: tasks });
});

test("an answer is judged by asking again, else by the task's end, else by its outcome", async () => {
  await setThresholds(COMMAND_LINE, { minimum_sample: 4 });
  const agent = await agentClient();
  async function answered(ids) {
    const review = await agent.create(clarification(ids));
    ok(await t.operator.decide(review, "answer", { answer: "The fiscal one." }));
    return review;
  }
  await finish(agent, await answered({ task_id: "again" }), "succeeded");
  await answered({ task_id: "again" });
  await endTask(agent, "again");
  await answered({ session_id: "no task" });
  await agent.create(clarification({ session_id: "no task" }));
  await finish(agent, await answered({ task_id: "fails later" }), "succeeded");
  await endTask(agent, "fails later", "failed");
  await finish(agent, await answered({}), "succeeded");
  await endTask(agent, "ended before", "failed");
  await answered({ task_id: "ended before" });
  await t.other.create(clarification({ task_id: "ended before" }));

  const { answers } = await healthOf(agent);
  expect(answers).toEqual({ unblocked: 2, asked_again: 2, failed: 1, unknown: 1 });
  for (const [after_answer, count] of Object.entries(answers))
    expect(await listed(t.manager, { agent: agent.name, after_answer })).toHaveLength(count);
  expect(await readingOf(agent, "answers")).toMatchObject({ state: "alert", count: 3, sample: 5, value: 60 });
});

test("one degraded payload is no alarm, and two above 2% are", async () => {
  const agent = await agentClient();
  await times(19, () => agent.create(call("look_up", {})));
  await agent.create({ kind: "clarification" });
  expect(await readingOf(agent, "validation")).toMatchObject({ state: "fine", value: 5 });
  await agent.create({ kind: "clarification" });
  expect(await readingOf(agent, "validation")).toMatchObject({ state: "alert", count: 2, sample: 21 });
});

test("snapshots spike when two of the last day are far above the median", async () => {
  await setThresholds(COMMAND_LINE, { minimum_sample: 5 });
  const agent = await agentClient();
  const large = () => agent.create(snapshot({ state: "x".repeat(50_000) }));
  await times(5, () => agent.create(snapshot()));
  await backdate(await large(), Date.now() - 2 * DAY);
  expect(await readingOf(agent, "snapshot_size")).toMatchObject({ state: "fine", count: 0, sample: 6, value: 1 });
  await large();
  expect(await readingOf(agent, "snapshot_size")).toMatchObject({ state: "fine", count: 1 });
  await large();
  expect(await readingOf(agent, "snapshot_size")).toMatchObject({ state: "alert", count: 2 });
  await setThresholds(COMMAND_LINE, { snapshot_size: 100 });
  expect(await readingOf(agent, "snapshot_size")).toMatchObject({ state: "fine", count: 0 });
});

test("only an admin sets thresholds, each change is audited, and a bad one is refused at its field", async () => {
  const changes = async () => ok(await t.auditor.get("/audit?action=thresholds.changed")).items;
  await setThresholds(COMMAND_LINE, { validation: "0.5" });
  const [latest] = await changes();
  expect(latest.data).toEqual({ from: DEFAULT_THRESHOLDS, to: { ...DEFAULT_THRESHOLDS, validation: 0.5 } });
  await setThresholds(COMMAND_LINE, { validation: 0.5 });
  await expect(setThresholds(t.manager.actor, { validation: 9 })).rejects.toMatchObject({ code: "forbidden" });
  await expect(
    setThresholds(COMMAND_LINE, { answers: "", validation: 101, minimum_sample: 2.5 }),
  ).rejects.toMatchObject({
    details: { errors: [{ pointer: "/answers" }, { pointer: "/validation" }, { pointer: "/minimum_sample" }] },
  });
  expect((await changes())[0]).toEqual(latest);
  await expect(readHealth(t.operator.actor, {})).rejects.toMatchObject({ code: "forbidden" });
});
