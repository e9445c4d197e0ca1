import { randomUUID } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { describe, expect, test, vi } from "vitest";
import { askAfterFailures, budget, planResume, retryOrHandOff } from "../src/harness/index";
import { guard, Holdshort, NotRunError, verifyWebhook } from "../src/index";
import { standIn, withHoldshort } from "./holdshort";

const t = withHoldshort();

const lists = { partial_results: [], pending_actions: [], unresolved_dependencies: [], errors_and_warnings: [] };
const goals = [{ goal_id: "a", description: "Ship it", status: "in_progress" }];

/** The least that each kind's type asks for, typed and raw. */
const LEAST = {
  incompleteTask: [
    {
      summary: "Half done.",
      completed_work: [{ step: "One" }],
      remaining_work: [{ step: "Two" }],
      resume_instructions: "Do two.",
      current_state: { blockers: [] },
    },
    { task_description: "Do both.", termination_reason: "TIMEOUT" },
  ],
  toolFailure: [
    { failed_tool: { name: "send", error_summary: "Refused." }, operator_actions: { immediate_actions: ["Look"] } },
    { tool_name: "send", error_message: "Refused." },
  ],
  snapshot: [
    { state_summary: "Under way.", active_goals: goals, ...lists },
    { task_description: "Ship it.", active_goals: goals },
  ],
  clarification: [
    { original_goal: "Ship it.", clarification_needed: { question: "Where?" } },
    { original_request: "Ship it." },
  ],
};

test.each(Object.keys(LEAST))("the least that the types ask of %s is sound, typed or raw", async (method) => {
  const [typed, raw] = LEAST[method];
  const session_id = randomUUID();
  for (const payload of [typed, { raw }]) {
    expect(await t.client[method]({ ...payload, session_id }, { dryRun: true })).toEqual({
      degraded: false,
      warnings: [],
    });
  }
  expect(await t.reviews(`session_id=${session_id}`)).toEqual([]);
  expect((await t.client[method](typed)).kind.replace("_", "")).toBe(method.toLowerCase());
});

test("a handoff with NaN reaches a person", async () => {
  const partial_results = { loss: Number.NaN, best: -Infinity };
  const { warnings } = await t.client.clarification({ clarification_needed: { question: "Go on?" }, partial_results });
  expect(warnings.map(({ pointer }) => pointer)).toEqual(["/partial_results/loss", "/partial_results/best"]);
});

test("an inbox gives each piece of work once, and a snapshot only if its checksum holds", async () => {
  const receiver = await t.addAgent();
  const snapshot = await t.client.snapshot({
    ...LEAST.snapshot[0],
    to_agent: receiver.name,
    risk_level: "high",
    state: 7,
  });
  await t.decide("kind=snapshot", "approve");
  const read = async (client) => {
    const found = [];
    for await (const work of client.inbox()) found.push(work);
    return found;
  };

  const damaging = await standIn(async ({ url, headers }, response) => {
    const text = await (await fetch(t.server.url + url, { headers: { authorization: headers.authorization } })).text();
    response.end(url.endsWith("/payload") ? text.replace("Ship", "Sink") : text);
  });
  const misled = new Holdshort({ url: damaging, apiKey: receiver.env.HOLDSHORT_API_KEY });
  await expect(read(misled)).rejects.toMatchObject({ code: "checksum_mismatch" });

  const [work, ...rest] = await read(receiver.client);
  expect([work.review.id, work.state, work.review.payload.active_goals, rest]).toEqual([snapshot.id, 7, goals, []]);
  await work.report({ status: "succeeded" });
  expect([(await t.client.review(snapshot.id)).status, await read(receiver.client)]).toEqual(["finished", []]);
});

test("a webhook is read only with its signature, and keeps its digits", () => {
  const secret = `whsec_${Buffer.alloc(32, 1).toString("base64")}`;
  const body = '{"type":"review.approved","data":{"id":9007199254740993}}';
  const signed = (at) => ({
    "Webhook-Id": "evt_1",
    "Webhook-Timestamp": String(Math.floor(at / 1000)),
    "Webhook-Signature": new Webhook(secret).sign("evt_1", new Date(at), body),
  });
  for (const headers of [signed(Date.now()), new Headers(signed(Date.now()))]) {
    expect(verifyWebhook(body, headers, secret).data.id).toBe(9007199254740993n);
  }
  expect(() => verifyWebhook(body.replace("approved", "rejected"), signed(Date.now()), secret)).toThrow("signature");
  expect(() => verifyWebhook(body, signed(Date.now() - 600_000), secret)).toThrow("too old");
});

describe("the harness", () => {
  const options = () => ({ client: t.client, context: { task_id: randomUUID() }, pauseMs: 1 });

  test("tries a tool again, then hands off, and the task stays stopped", async () => {
    const flaky = vi.fn().mockRejectedValueOnce(new Error("Busy")).mockResolvedValue("done");
    expect(await retryOrHandOff("send", flaky, options())).toBe("done");

    const broken = vi.fn().mockRejectedValue(new TypeError("fetch failed"));
    const { context, ...rest } = options();
    const { review } = await retryOrHandOff("send", broken, { context, ...rest }).catch((error) => error);
    expect(broken).toHaveBeenCalledTimes(3);
    expect(review).toMatchObject({ degraded: false, payload: { retry_context: { attempts_made: 3 } } });
    expect(await guard({ name: "next", run: broken }, t.client).attempt({}, { context })).toMatchObject({
      reason: "halted",
    });
  });

  test("does not try again what a person declined, or what cannot pass", async () => {
    const declined = vi.fn().mockRejectedValue(new NotRunError({ reason: "rejected", message: "No", review: null }));
    await expect(retryOrHandOff("send", declined, options())).rejects.toThrow("No");
    const refused = vi.fn().mockRejectedValue(new Error("401"));
    await expect(retryOrHandOff("send", refused, { ...options(), isPassing: () => false })).rejects.toThrow(
      "Handed off",
    );
    expect([declined, refused].map(({ mock }) => mock.calls.length)).toEqual([1, 1]);
  });

  test.each([
    [{ steps: 2 }, 2, "STEP_BUDGET_EXHAUSTED"],
    [{ ms: 0 }, 0, "TIMEOUT"],
  ])("hands off once when a budget of %j is spent", async (limit, allowed, reason) => {
    const { context, client } = options();
    const { spend } = budget({ ...limit, context, client, progress: () => ({ task_description: "Count." }) });
    const results = await Promise.allSettled([spend(), spend(), spend(), spend()]);
    expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(allowed);
    expect(await t.reviews(`task_id=${context.task_id}`)).toHaveLength(1);
    expect(results[3].reason.review.payload.raw.termination_reason).toBe(reason);
  });

  test("asks only after three failures, or the same one twice", async () => {
    const asking = askAfterFailures({ ...options(), request: "Find the order." });
    const asked = [];
    for (const error of ["a", "b", "c", "d", "d"])
      asked.push(await asking.failed("Search", error, { question: "Which?" }));
    expect(asked.map((review) => review?.payload.attempts_made.length)).toEqual([
      undefined,
      undefined,
      3,
      undefined,
      2,
    ]);
    await t.decide(`q=%23${asked[4].number}`, "answer", { answer: "The newest" });
    expect((await t.client.resume(asked[4])).message).toContain("The newest");
  });

  test("refuses a plan whose call differs from the approved one", async () => {
    async function decided(type, fields) {
      const review = await t.client.checkpoint({ name: "planned" }, { id: 9007199254740993n, n: 1 });
      await t.decide("tool=planned", type, fields);
      return t.client.resume(review);
    }
    const [approved, answered] = [await decided("approve"), await decided("answer", { answer: "Wait" })];
    const says = (name, args) => async () =>
      `\`\`\`json\n{"resume_action":"Go","tool_call":{"name":${name},"arguments":${args}}}\n\`\`\``;
    const same = says('"planned"', '{"n":1.0,"id":9007199254740993}');
    expect(await planResume(approved, same)).toMatchObject({ resume_action: "Go", tool_call: approved.tool_call });
    expect((await planResume(answered, says("null", "{}"))).tool_call.name).toBeNull();
    const others = [
      says('"planned"', '{"n":1,"id":9007199254740992}'),
      says('"other"', "{}"),
      says("null", "{}"),
      async () => "Sure!",
    ];
    for (const [continuation, model] of [...others.map((other) => [approved, other]), [answered, same]]) {
      await expect(planResume(continuation, model)).rejects.toMatchObject({ name: "PlanRefusedError" });
    }
  });
});
