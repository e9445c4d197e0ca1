import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { agentClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { bytesOf, checkpoint, RAW_KINDS, rawContext, samples, snapshot, toolFailure } from "@/test/payloads";
import { checkSubmission } from "./check";
import { submitReview } from "./create";

const t = withApi();
const count = async (agent) => ok(await agent.get("/reviews?limit=200")).items.length;
const hours = (review) => (Date.parse(review.deadline) - Date.parse(review.created_at)) / 3_600_000;

test.each(Object.keys(samples))("a %s is stored as posted, with a title, a summary and a checksum", async (kind) => {
  const posted = Buffer.from(`\ufeff\`\`\`json\r\n${JSON.stringify(samples[kind](), null, 2)}\r\n\`\`\``);
  const review = await t.agent.create(posted);
  expect(review).toMatchObject({ kind, degraded: false, warnings: [], draft: null, summary: { source: "template" } });
  expect(review.title).toMatch(/\w/);
  expect(review.url).toBe(`http://127.0.0.1:3000/reviews/${review.id}`);
  expect((await t.agent.get(`/reviews/${review.id}/original`)).bytes).toEqual(posted);
  const { bytes } = await t.agent.get(`/reviews/${review.id}/payload`);
  expect(review.checksum).toBe(`sha256:${createHash("sha256").update(bytes).digest("hex")}`);
});

test.each(RAW_KINDS)("raw context for a %s is usable at once", async (kind) => {
  expect(await t.agent.create(rawContext(kind))).toMatchObject({ kind, degraded: false, draft: { status: "skipped" } });
});

test("identity comes from the key, whatever the payload says", async () => {
  const review = await t.agent.create(checkpoint({ agent_id: t.other.name }));
  expect([review.agent, review.payload.agent_id]).toEqual([t.agent.name, t.other.name]);
  expect(refusal(await t.manager.post(checkpoint()))).toBe("403 forbidden");
});

test("an agent can raise risk and shorten the deadline, never the reverse", async () => {
  const agent = await agentClient();
  ok(
    await agent.send("PUT", "/tools", {
      tools: [
        { name: "drop", risk: "high" },
        { name: "read", risk: "low" },
      ],
    }),
  );
  const lowered = await agent.create(call("drop", {}, { risk_level: "low", timeout_threshold: "P30D" }));
  expect([lowered.risk, lowered.priority, lowered.requires_confirmation, hours(lowered)]).toEqual([
    "high",
    "high",
    true,
    72,
  ]);
  const raised = await agent.create(call("read", {}, { risk_level: "critical", timeout_threshold: "15m" }));
  expect([raised.risk, hours(raised)]).toEqual(["critical", 0.25]);
  expect(await agent.create(call("read", {}))).toMatchObject({ risk: "low", status: "pending" });
  expect(await t.agent.create(call("read", {}))).toMatchObject({ risk: "medium", queue: "default" });
  expect(await t.agent.create(toolFailure({ severity: "critical" }))).toMatchObject({
    risk: "medium",
    priority: "critical",
  });
});

test("a call that the registry or a schema forbids is refused, and nothing is stored", async () => {
  const agent = await agentClient();
  const input_schema = { type: "object", properties: { to: { type: "integer" } } };
  ok(await agent.send("PUT", "/tools", { tools: [{ name: "migrate", input_schema }] }));
  const migrate = (args, schema) => ({ pending_action: { tool: "migrate", arguments: args, input_schema: schema } });
  const cases = [
    [call("drop", {}), "unknown_tool", "/pending_action/tool"],
    [migrate({ to: "12" }, {}), "invalid_arguments", "/pending_action/arguments/to"],
    [migrate({ to: 12 }, { required: ["lock"] }), "invalid_arguments", "/pending_action/arguments/lock"],
    [migrate({ to: "12" }, { type: "thing" }), "invalid_arguments", "/pending_action/arguments/to"],
  ];
  for (const [body, code, pointer] of cases) {
    for (const path of ["/reviews", "/reviews?dry_run=true"]) {
      const reply = await agent.send("POST", path, body);
      expect([refusal(reply), reply.json.errors[0].pointer]).toEqual([`422 ${code}`, pointer]);
    }
  }
  expect(await count(agent)).toBe(0);
});

test("a dry run reports warnings and stores nothing", async () => {
  const agent = await agentClient();
  const dryRun = async (body) => ok(await agent.send("POST", "/reviews?dry_run=true", body));
  expect(await dryRun(checkpoint())).toEqual({ degraded: false, warnings: [] });
  expect(await dryRun(snapshot({ active_goals: 3 }))).toMatchObject({ degraded: true, warnings: expect.any(Array) });
  expect(refusal(await agent.send("POST", "/reviews?dry_run=perhaps", checkpoint()))).toBe("422 invalid_request");
  expect(await count(agent)).toBe(0);
});

describe("replays", () => {
  test("twenty posts at once make one review, and a late one gets its decision", async () => {
    const body = checkpoint({ session_id: "racing", checkpoint_id: "1" });
    const replies = await Promise.all(Array.from({ length: 20 }, () => t.agent.post(body)));
    expect(replies.map(({ status }) => status).sort()).toEqual([...Array(19).fill(200), 201]);
    expect(new Set(replies.map(({ json }) => json.id)).size).toBe(1);
    const review = replies[0].json;
    ok(await t.operator.decide(review, "edit", { arguments: { database: "reporting-eu", cores: 12 } }));
    expect(ok(await t.agent.post(body))).toMatchObject({ id: review.id, decision: { type: "edit" } });
    expect(await t.actions(review)).toEqual(["created", "edited"]);
  });

  test("the header is the key, quoted or not, and belongs to one agent", async () => {
    const review = await t.agent.create(call("pay", { n: 1 }), { "idempotency-key": '"k1"' });
    const again = (agent, body) => agent.post(body, { "idempotency-key": "k1" });
    expect(ok(await again(t.agent, call("pay", { n: 1 }, { pause_reason: "Reworded" }))).id).toBe(review.id);
    for (const body of [call("pay", { n: 2 }), call("send", { n: 1 }), toolFailure()]) {
      expect(refusal(await again(t.agent, body))).toBe("422 idempotency_mismatch");
    }
    expect((await again(t.other, call("pay", { n: 1 }))).status).toBe(201);
  });

  test("a handoff replays whatever its times and trace ids, but not with other content", async () => {
    const post = (rest) => t.agent.post(toolFailure(rest), { "idempotency-key": "k2" });
    const { json: review } = await post({ timestamp: "2026-01-01T00:00:00Z" });
    expect(ok(await post({ timestamp: "2026-02-02T00:00:00Z", correlation_id: "new" })).id).toBe(review.id);
    expect(refusal(await post({ severity: "low" }))).toBe("422 idempotency_mismatch");
  });

  test("a stable key is the only key, and lasts past the resume", async () => {
    const post = (key) => t.agent.post(call("pay", {}, { dedupe_key: "same" }), { "idempotency-key": key });
    const [first, second] = [await post("k3"), await post("k4")];
    expect([first.status, second.status]).toEqual([201, 201]);
    ok(await t.operator.decide(second.json, "approve"));
    ok(await t.agent.resume(second.json));
    expect(ok(await post("k4")).id).toBe(second.json.id);
  });

  test("a reused call id inherits nothing", async () => {
    const refund = (amount) => ({
      checkpoint_id: "call_0",
      pending_action: { id: "call_0", tool: "refund", arguments: { amount } },
    });
    ok(await t.operator.decide(await t.agent.create(refund(5)), "approve"));
    for (const amount of [500, 5]) expect((await t.agent.create(refund(amount))).status).toBe("pending");
  });

  test.each(["approve", "reject"])("a dedupe key lasts until a resume delivers the %s", async (type) => {
    const body = call("restart", { n: 1 }, { dedupe_key: type });
    const review = await t.agent.create(body);
    expect((await t.agent.resume(review)).status).toBe(202);
    ok(await t.operator.decide(review, type));
    expect(ok(await t.agent.post(body)).id).toBe(review.id);
    expect(refusal(await t.agent.post(call("restart", { n: 2 }, { dedupe_key: type })))).toBe(
      "422 idempotency_mismatch",
    );
    ok(await t.agent.resume(review));
    expect((await t.agent.create(body)).status).toBe("pending");
  });
});

test("a manager posts for an agent, under the manager's own name", async () => {
  const body = bytesOf(checkpoint());
  for (const submit of [submitReview, checkSubmission]) {
    await expect(submit(t.operator.actor, t.agent.name, body)).rejects.toMatchObject({ code: "forbidden" });
    await expect(submit(t.manager.actor, "nobody", body)).rejects.toMatchObject({ code: "not_found" });
  }
  const { review } = await submitReview(t.manager.actor, t.agent.name, body);
  expect(review).toMatchObject({ agent: t.agent.name, agent_last_seen_at: null });
  expect(review).not.toHaveProperty("resume_token");
  expect((await t.history(review))[0].actor.name).toBe(t.manager.email);
  ok(await t.operator.decide(review, "approve"));
  expect(ok(await t.agent.resume(await t.agent.read(review))).action).toBe("run");
});
