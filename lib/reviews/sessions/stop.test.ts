import { beforeAll, beforeEach, expect, test } from "vitest";
import { stops } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { agentClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { clarification } from "@/test/payloads";
import { finishStops } from "./finish-stops";
import { listStopped, sessionOf, stopSession } from "./stop";

const world = withApi();
let agent;

const post = (tool, session_id = "s1") => agent.create(call(tool, { n: Math.random() }, { session_id }));
const change = (verb, fields = {}, by = world.operator) =>
  by.send("POST", `/sessions/${verb}`, { agent: agent.name, session_id: "s1", ...fields });

beforeAll(() =>
  applyPolicy(
    COMMAND_LINE,
    `rules:
  - { name: reads, when: { tool: read }, effect: allow }
  - { name: counted, when: { tool: pay }, effect: allow, limits: { max: 1, per: 1h } }
  - { name: big, when: { tool: drop }, effect: review, queue: managers }
  - { name: edits, when: { tool: edit }, effect: review, grants: { for: 1h, calls: 5 } }`,
  ),
);
beforeEach(async () => {
  agent = await agentClient();
});

test("a stop rejects what waits in any queue, ends the grants and refuses further calls, until a start", async () => {
  const approved = await post("edit");
  ok(await world.operator.decide(approved, "approve", { grant: { for: "1h", calls: 5, vary: ["/n"] } }));
  const open = [
    approved,
    await post("drop"),
    await post("read"),
    await post("edit"),
    await agent.create(clarification({ session_id: "s1" })),
  ];
  const elsewhere = await post("drop", "s2");

  expect(ok(await change("stop", { note: "Wrong repository" }))).toMatchObject({
    rejected: 5,
    stop: { by: { name: world.operator.email } },
  });
  for (const review of [...open, await post("read"), await post("pay"), await post("edit")]) {
    expect(ok(await agent.resume(review))).toMatchObject({
      action: "abort",
      message: expect.stringMatching(/stopped this run.*Wrong repository/s),
    });
  }
  expect((await agent.read(elsewhere)).status).toBe("pending");
  expect((await post("read", "s2")).status).toBe("decided");
  expect((await listStopped(world.operator.actor)).map((each) => each.agent)).toContain(agent.name);

  ok(await change("start"));
  expect([await post("read"), await post("pay"), await post("edit")].map(({ status }) => status)).toEqual([
    "decided",
    "decided",
    "pending",
  ]);
  const actions = ok(await world.auditor.get(`/audit?agent=${agent.name}&limit=200`)).items.map(({ action }) => action);
  expect(actions.filter((action) => !action.startsWith("review."))).toEqual(
    expect.arrayContaining(["grant.given", "session.stopped", "grant.ended", "session.started"]),
  );
});

test("a post cannot claim a call of a stopped run", async () => {
  await post("edit");
  ok(await change("stop"));
  const reply = await agent.send("POST", "/reviews?attempt_id=attempt-1", call("read", {}, { session_id: "s1" }));
  expect(reply.json.status).toBe("rejected");
  expect(reply.json.continuation?.action).not.toBe("run");
});

test("a call that is running can still report its outcome", async () => {
  await post("edit");
  const running = await post("read");
  ok(await agent.resume(running, { attempt_id: "attempt-1" }));
  ok(await change("stop"));
  expect(ok(await agent.act(running, "outcome", { attempt_id: "attempt-1", status: "succeeded" })).status).toBe(
    "finished",
  );
});

test("no call that is posted during a stop is left waiting, or runs after it", async () => {
  await post("edit");
  const posting = Promise.all(Array.from({ length: 20 }, (_, index) => post(["read", "edit", "drop"][index % 3])));
  ok(await change("stop"));
  const posted = await posting;
  await finishStops();
  for (const review of posted) expect((await agent.resume(review)).json.action).toBe("abort");
});

test("a stop that was cut short runs nothing, and is finished", async () => {
  const [approved, waiting] = [await post("edit"), await post("edit")];
  ok(await world.operator.decide(approved, "approve"));
  const by = { type: "user", id: world.operator.actor.id, name: world.operator.email };
  await runtime().db.insert(stops).values({ agent: agent.name, sessionId: "s1", shownSessionId: "s1", by });
  expect(ok(await agent.resume(approved)).action).toBe("abort");
  await finishStops();
  expect(await agent.read(waiting)).toMatchObject({ status: "rejected", decision: { stopped_by: by } });
});

test("asking twice changes nothing, and the first note stays", async () => {
  await post("edit");
  ok(await change("stop", { note: "First" }));
  expect(ok(await change("stop", { note: "Second" }))).toMatchObject({ rejected: 0, stop: { note: "First" } });
  expect([ok(await change("start")).stop, ok(await change("start")).stop]).toEqual([null, null]);
});

test("an operator needs to see one of its reviews, and an agent or an auditor cannot", async () => {
  await post("drop");
  expect(refusal(await change("stop"))).toBe("404 not_found");
  expect(refusal(await change("stop", {}, world.auditor))).toBe("403 forbidden");
  ok(await change("stop", {}, world.manager));
  expect(refusal(await change("start", {}, agent))).toBe("403 forbidden");
  expect(refusal(await change("start"))).toBe("404 not_found");
  expect(refusal(await change("stop", { agent: "nobody" }, world.manager))).toBe("404 not_found");
});

test("a run whose id is masked is stopped through one of its reviews, and the id stays masked", async () => {
  const secret = `ghp_${"aB3dE6gH9".repeat(4)}`;
  const review = await post("edit", secret);
  const { session_id } = await world.manager.read(review);
  expect(refusal(await change("stop", { session_id }, world.manager))).toBe("422 invalid_request");
  await stopSession(world.operator.actor, await sessionOf(world.operator.actor, review.id));
  expect((await post("read", secret)).status).toBe("rejected");
  expect(JSON.stringify([await listStopped(world.manager.actor), ok(await world.auditor.get("/audit"))])).not.toContain(
    secret,
  );
});

test("a secret of the run is masked in the note", async () => {
  await agent.create(call("edit", { password: "Zq8vLm2xRt91" }, { session_id: "s1" }));
  await post("edit");
  const note = "It leaked Zq8vLm2xRt91";
  const replies = [
    ok(await change("stop", { note })),
    ok(await change("start", { note })),
    ok(await world.auditor.get("/audit")),
  ];
  expect(replies[0].stop.note).toMatch(/^It leaked/);
  expect(JSON.stringify(replies)).not.toContain("Zq8vLm2xRt91");
});
