import { describe, expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { pauseFollower } from "@/lib/events/follow";
import { listChannels } from "@/lib/notifications/channels/list-channels";
import { applyPolicy } from "@/lib/policy/apply";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { age, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { followed, newChannel, startReceiver, withDeliveries } from "@/test/notifications";
import { checkpoint, snapshot, toolFailure } from "@/test/payloads";
import { withSampleDrivers } from "@/test/sample-drivers";
import { changeChannel } from "./change-channel";
import { FLOOD } from "./gather";
import { sweepReminders } from "./remind";
import { retryDelivery } from "./retry-delivery";
import { pruneDeliveries } from "./workers";

const world = withApi();
withDeliveries();
withSampleDrivers();

async function listening(type, filter, usual) {
  const receiver = await startReceiver(usual);
  const channel = await newChannel(type, { url: receiver.url }, filter);
  const sent = () => receiver.requests.map(({ body }) => JSON.parse(body));
  const heard = async () => {
    await channel.settle();
    return sent().map(({ notice }) => notice.event?.type ?? notice.reason ?? notice.type);
  };
  return { ...receiver, ...channel, sent, heard };
}

const create = (payload = checkpoint()) => world.agent.create(payload);
const decide = async (review, type = "reject", rest = {}) =>
  ok(await world.manager.decide(review, type, { confirm: true, ...rest }));
const revoke = async (review) => ok(await world.manager.act(review, "revoke"));
const states = (log) => log.map(({ reason, state }) => `${reason} ${state}`);
const retrying = (log) => log.some(({ state }) => state === "retrying");
const escalating = () => checkpoint({ timeout_threshold: "1h", on_timeout: "escalate" });

test("with no channel, a review leaves no delivery and no job, and no worker runs", async () => {
  await decide(await create());
  const [counts] = await runtime().db.$client`
    select (select count(*) from deliveries) + (select count(*) from graphile_worker.jobs)
      + (select count(*) from job_runners) as rows`;
  expect(Number(counts.rows)).toBe(0);
});

describe("who is told", () => {
  test("people hear of a review that needs them, masked and digit for digit, and of its end", async () => {
    const people = await listening("people");
    const review = await create(`{"trace_url": "https://trace.example.com/1",
      "pending_action": {"tool": "pay", "arguments": {"id":9007199254740993,"password":"sample-word"}}}`);
    await people.settle();
    await decide(review, "approve");
    await people.settle();
    await revoke(review);
    expect(await people.heard()).toEqual(["arrived", "ended", "reopened"]);
    const [first, second] = people.sent();
    expect(first.notice).toMatchObject({
      traceUrl: "https://trace.example.com/1",
      cause: { action: "review.created" },
    });
    expect(first.notice.review.tool_call.arguments).toContain("9007199254740993");
    expect(people.requests[0].body).not.toMatch(/sample-word|resume_token/);
    expect(second).toMatchObject({
      memory: { last: first.deliveryId },
      notice: { cause: { action: "review.approved" } },
    });
  });

  test("what the policy decides reaches programs, and not people", async () => {
    await applyPolicy(COMMAND_LINE, "rules: [{name: lookups, when: {tool: look_up}, effect: allow}]");
    const [people, program] = [await listening("people"), await listening("program")];
    await create(call("look_up", {}));
    expect(await program.heard()).toEqual(["review.created", "review.approved"]);
    expect(await people.log()).toEqual([]);
  });

  test("high-priority failures page, and the rest do not", async () => {
    const pager = await listening("people", { kinds: ["tool_failure"], priorities: ["critical", "high"] });
    const failure = (severity) => toolFailure({ severity, task_id: severity });
    await create(failure("low"));
    await create(checkpoint({ severity: "high" }));
    const urgent = await create(failure("high"));
    expect((await pager.settle()).map(({ review }) => review.id)).toEqual([urgent.id]);
  });

  test("an escalation reaches the new queue, and the end reaches all who were told", async () => {
    const first = await listening("people", { queues: ["default"] });
    const second = await listening("people", { queues: ["managers"] });
    const program = await listening("program", { queues: ["default"] });
    const review = await create(escalating());
    await first.settle();
    await age(review, "61 minutes");
    await sweep();
    await second.settle();
    await decide(review);
    expect(await first.heard()).toEqual(["arrived", "ended"]);
    expect(await second.heard()).toEqual(["escalated", "ended"]);
    expect(await program.heard()).toEqual(["review.created", "review.escalated", "review.rejected"]);
  });

  test("an edit that another queue takes over is told there", async () => {
    const rule =
      "{name: large, when: {tool: pay, condition: 'args.amount > 100'}, effect: review, queue: managers, approvals: 2}";
    await applyPolicy(COMMAND_LINE, `rules: [${rule}]`);
    const managers = await listening("people", { queues: ["managers"] });
    const review = await create(call("pay", { amount: 1 }));
    await decide(review, "edit", { arguments: { amount: 500 } });
    expect(await managers.heard()).toEqual(["moved"]);
  });

  test("an agent's channel gets only what that agent may see", async () => {
    const own = await listening("program", { agent: world.other.name });
    await create();
    const review = await create(snapshot({ to_agent: world.other.name, risk_level: "high" }));
    expect(await own.log()).toEqual([]);
    await decide(review, "approve");
    await own.settle();
    await revoke(review);
    expect(await own.heard()).toEqual(["review.approved"]);
    expect(own.sent()[0].notice.event.data.review.resume_token).toEqual(expect.any(String));
  });

  test("each recipient has a delivery, and one that fails holds up no other", async () => {
    const mail = await listening("each", {}, ({ body }) =>
      JSON.parse(body).recipient === "a@example.com" ? 500 : 200,
    );
    const review = await create();
    await mail.logOnce((log) => retrying(log) && log.some(({ state }) => state === "delivered"));
    await decide(review);
    const log = await mail.settle();
    expect(states(log.filter(({ recipient }) => recipient === "a@example.com"))).toEqual([
      "arrived dropped",
      "ended failed",
    ]);
    expect(states(log.filter(({ recipient }) => recipient === "b@example.com"))).toEqual([
      "arrived delivered",
      "ended delivered",
    ]);
  });

  test("each deadline has one reminder, however many replicas sweep", async () => {
    const people = await listening("people");
    const review = await create(escalating());
    const sweepAfter = async (interval) => {
      await age(review, interval);
      await sweep();
      await followed();
      await Promise.all([sweepReminders(), sweepReminders(), sweepReminders()]);
      return people.heard();
    };
    expect(await sweepAfter("40 minutes")).toEqual(["arrived"]);
    expect(await sweepAfter("6 minutes")).toEqual(["arrived", "reminder"]);
    expect(await sweepAfter("0 minutes")).toEqual(["arrived", "reminder"]);
    await sweepAfter("15 minutes");
    expect(await sweepAfter("50 minutes")).toEqual(["arrived", "reminder", "escalated", "reminder"]);
    await decide(review);
  });

  test("a reminder does not overtake the arrival when the follower is behind", async () => {
    const people = await listening("each");
    const review = await runtime().db.transaction(async (tx) => {
      await pauseFollower(tx, "notifications");
      const review = await create(escalating());
      await age(review, "50 minutes");
      await sweepReminders();
      return review;
    });
    await followed();
    await sweepReminders();
    const heard = await people.heard();
    // Order holds for each recipient, and not between them.
    const heardBy = (name) => heard.filter((_, n) => people.sent()[n].recipient === `${name}@example.com`);
    expect(["a", "b"].map(heardBy)).toEqual(Array(2).fill(["arrived", "reminder"]));
    await decide(review);
  });

  test("a flood becomes one digest of what is still pending, and only where the type digests", async () => {
    const [people, program] = [await listening("people"), await listening("program")];
    const reviews = [];
    for (let n = 0; n < FLOOD + 3; n++) reviews.push(await create(call("count", { n })));
    const log = await people.logOnce((log) => log.filter(({ state }) => state === "gathered").length === 3);
    const [ended, ...waiting] = log.filter(({ state }) => state === "gathered").map(({ review }) => review.id);
    await decide(reviews.find(({ id }) => id === ended));
    expect(await people.heard()).toEqual([...Array(FLOOD).fill("arrived"), "digest"]);
    expect(people.sent().at(-1).notice).toMatchObject({ total: 2, reviews: waiting.map((id) => ({ id })) });
    expect(await program.heard()).toHaveLength(FLOOD + 4);
  });

  test("a review that is critical or nearly due is not held back by a flood", async () => {
    const people = await listening("people");
    for (let sent = 0; sent < FLOOD; sent++) await create();
    await people.settle();
    await create(checkpoint({ risk_level: "critical" }));
    await create(checkpoint({ timeout_threshold: "9m" }));
    expect(await people.heard()).toEqual(Array(FLOOD + 2).fill("arrived"));
  });
});

describe("when a receiver fails", () => {
  test("a review's notices keep their order and their ids, and other reviews pass", async () => {
    const program = await listening("program");
    program.script({ status: 429, headers: { "retry-after": "7200" } });
    const review = await create();
    const [waiting] = await program.logOnce(retrying);
    expect(Date.parse(waiting.due_at) - Date.parse(waiting.created_at)).toBeGreaterThanOrEqual(7_200_000);
    await decide(review);
    const other = await create();
    await program.received(2);
    await program.settle();
    expect(program.sent().map(({ notice }) => [notice.event.data.review.id, notice.event.type])).toEqual([
      [review.id, "review.created"],
      [other.id, "review.created"],
      [review.id, "review.created"],
      [review.id, "review.rejected"],
    ]);
    expect(program.sent()[2].deliveryId).toBe(waiting.id);
  });

  test("a notice that is under way when its review ends is followed by the end, and a queued one by nothing", async () => {
    const people = await listening("people");
    let answer;
    people.script(() => new Promise((resolve) => (answer = resolve)));
    const underWay = await create();
    await people.received(1);
    await decide(await create());
    await decide(underWay);
    await followed();
    answer(500);
    expect(states(await people.settle())).toEqual(["arrived dropped", "arrived dropped", "ended delivered"]);
    expect(people.sent().map(({ notice }) => notice.review.id)).toEqual([underWay.id, underWay.id]);
  });

  test("an end that is still retrying gives way to a reopening, and the next end is sent", async () => {
    const people = await listening("people");
    people.script(200, 500);
    const review = await create();
    await people.settle();
    await decide(review, "approve");
    await people.logOnce(retrying);
    const reopened = await revoke(review);
    await people.settle();
    await decide(reopened);
    expect(states(await people.settle())).toEqual([
      "arrived delivered",
      "ended dropped",
      "reopened delivered",
      "ended delivered",
    ]);
  });

  test("channels that hang delay no other, however many they are", async () => {
    const hanging = [];
    for (let n = 0; n < 5; n++) hanging.push(await listening("program", {}, "hang"));
    const sound = await listening("program");
    await create();
    await Promise.all(hanging.map((channel) => channel.received(1)));
    await create();
    expect(await sound.heard()).toHaveLength(2);
    for (const channel of hanging) expect((await channel.log())[0]).toMatchObject({ state: "queued", attempts: 0 });
  });

  test("it fails after the schedule, shows on the channel, and an admin retries it", async () => {
    const program = await listening("program");
    program.script(500, "reset", { status: 503, body: "down for repairs" });
    await create();
    const [failed] = await program.settle();
    expect(failed).toMatchObject({
      state: "failed",
      attempts: 3,
      detail: "HTTP 503: down for repairs",
      can_retry: true,
    });
    expect(await listChannels(COMMAND_LINE)).toMatchObject([{ failing_since: expect.any(String), failed: 1 }]);
    await retryDelivery(COMMAND_LINE, failed.id);
    expect(await program.settle()).toMatchObject([{ id: failed.id, state: "delivered", attempts: 4 }]);
    expect(await listChannels(COMMAND_LINE)).toMatchObject([{ failing_since: null, failed: 0 }]);
    await expect(retryDelivery(COMMAND_LINE, failed.id)).rejects.toMatchObject({ code: "conflict" });
  });

  test("a retry never tells people what is out of date", async () => {
    const people = await listening("people");
    people.script(400);
    const review = await create();
    const [failed] = await people.settle();
    await decide(review);
    await people.settle();
    await expect(retryDelivery(COMMAND_LINE, failed.id)).rejects.toThrow(/out of date/);
  });

  test("a receiver can disable its channel, and what it missed can be sent once it is enabled", async () => {
    const program = await listening("program");
    program.script(500, 410);
    await create();
    await program.logOnce(retrying);
    await create();
    // Disabling fails every open delivery first, and the one that was refused gets its own reason after that.
    const log = await program.logOnce((log) => log.some(({ detail }) => detail === "HTTP 410"));
    expect(log.map(({ detail }) => detail)).toEqual(["The channel was disabled.", "HTTP 410"]);
    const { items } = ok(await world.auditor.get("/audit?action=channel.disabled"));
    expect(items).toMatchObject([{ actor: { type: "system" }, data: { reason: "HTTP 410" } }]);
    await expect(retryDelivery(COMMAND_LINE, log[0].id)).rejects.toThrow(/Enable it first/);
    await changeChannel(COMMAND_LINE, program.id, { enabled: true });
    await retryDelivery(COMMAND_LINE, log[0].id);
    expect(states(await program.settle())).toEqual(["changed delivered", "changed failed"]);
  });
});

test("the log is kept for 30 days, and for as long as a review is pending", async () => {
  const program = await listening("program");
  const pending = await create();
  await decide(await create());
  await program.settle();
  await runtime().db.$client`update deliveries set created_at = now() - interval '31 days'`;
  await pruneDeliveries();
  expect(await program.log()).toMatchObject([{ review: { id: pending.id } }]);
});
