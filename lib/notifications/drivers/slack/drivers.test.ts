import { describe, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { FLOOD } from "@/lib/notifications/delivery/gather";
import { testChannel } from "@/lib/notifications/delivery/test-channel";
import { applyPolicy } from "@/lib/policy/apply";
import { newUser } from "@/test/actors";
import { age, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { newChannel, withDeliveries } from "@/test/notifications";
import { buttonsOf, startSlack, wordsOf } from "@/test/slack-server";

const t = withApi();
withDeliveries();

async function setUp(kind, settings = {}) {
  const slack = await startSlack();
  const channel = await newChannel(`slack_${kind}`, { ...slack[kind], ...settings });
  /** The words of each message, once all is sent. */
  const shown = () => channel.settle().then(() => slack.messages.map(wordsOf));
  return { slack, channel, shown };
}

const saying = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

describe.each(["webhook", "app"])("either type: %s", (kind) => {
  test("posts the call and a link, and lets nothing unfurl", async () => {
    const { slack, shown } = await setUp(kind);
    const review = await t.agent.create(call("refund", { amount: 5, password: "not-for-slack" }));
    const [words] = await shown();
    expect(words).toContain(`<${review.url}|Review #${review.number}>`);
    expect(words).toContain('"amount": 5');
    expect(slack.requests[0].body).not.toContain("not-for-slack");
    expect(slack.messages[0]).toMatchObject({ unfurl_links: false, unfurl_media: false, mrkdwn: false });
  });

  test("waits as long as a 429 asks, and retries a 5xx", async () => {
    const { slack, channel } = await setUp(kind);
    slack.script({ status: 429, headers: { "retry-after": "7200" } }, 503);
    await t.agent.create(call("pay", {}));
    const [limited] = await channel.logOnce(([first]) => first?.state === "retrying");
    expect(Date.parse(limited.due_at) - Date.parse(limited.created_at)).toBeGreaterThanOrEqual(7_200_000);
    expect(await channel.settle()).toMatchObject([{ state: "delivered", attempts: 3 }]);
    expect(slack.messages).toHaveLength(1);
  });

  test("sends a test, and does not take any 200 for Slack's", async () => {
    const { slack, channel, shown } = await setUp(kind);
    const admin = await newUser("admin");
    expect((await testChannel(admin, channel.id)).delivered).toBe(true);
    slack.script({ status: 200, body: "<html>" });
    expect((await testChannel(admin, channel.id)).detail).toContain("was not Slack's");
    expect(await shown()).toEqual(saying(admin.email));
  });

  test("gathers a flood into a digest", async () => {
    const { channel, shown } = await setUp(kind);
    for (let count = 0; count < FLOOD + 2; count++) await t.agent.create(call("pay", { count }));
    await channel.logOnce((rows) => rows.filter(({ state }) => state === "gathered").length === 2);
    expect((await shown()).slice(FLOOD)).toEqual(saying(/2 more reviews are waiting.*count: 10.*count: 11/s));
  });
});

describe("an incoming webhook", () => {
  test("has no buttons, and follows up when the review ends", async () => {
    const { slack, shown } = await setUp("webhook");
    const review = await t.agent.create(call("pay", {}));
    await shown();
    ok(await t.operator.decide(review, "reject", { note: "Not <!here>" }));
    expect(await shown()).toEqual(saying("needs a decision", /was rejected.*By operator.*: Not &lt;!here&gt;/s));
    expect(slack.messages.flatMap(buttonsOf)).toEqual([]);
  });

  test("that Slack has revoked fails at once", async () => {
    const { slack, channel } = await setUp("webhook");
    slack.script({ status: 404, body: "no_service" });
    await t.agent.create(call("pay", {}));
    expect(await channel.settle()).toMatchObject([{ state: "failed", attempts: 1, detail: "HTTP 404: no_service" }]);
  });
});

describe("an app", () => {
  test("keeps one message true through approvals, an edit, a reopening and a withdrawal", async () => {
    await applyPolicy(COMMAND_LINE, "rules: [{ name: two, when: { tool: wire }, effect: review, approvals: 2 }]");
    const { slack, shown } = await setUp("app");
    const review = await t.agent.create(call("wire", { amount: 500 }));
    const versions = () => buttonsOf(slack.messages[0]).map(({ value }) => value.split(":")[1]);
    expect([await shown(), versions()]).toEqual([saying("0 of 2 approvals"), ["1", "1"]]);

    ok(await t.operator.decide(review, "approve"));
    expect(await shown()).toEqual(saying(`1 of 2 approvals: ${t.operator.email}`));
    const edited = ok(await t.manager.edit(review, '{"amount":50}'));
    expect([await shown(), versions()]).toEqual([
      saying(/"amount": 50\n.*Edited.*1 of 2 approvals: manager/s),
      ["2", "2"],
    ]);
    ok(await t.operator.decide(edited, "approve"));
    expect([await shown(), versions()]).toEqual([saying(/was edited and approved.*By manager.*, operator/s), []]);

    ok(await t.manager.act(review, "revoke"));
    expect([await shown(), versions()]).toEqual([saying("Reopened by manager", "was reopened"), ["3", "3"]]);
    expect(slack.messages[1]).toMatchObject({ thread_ts: slack.messages[0].ts, reply_broadcast: true });
    ok(await t.agent.act(review, "withdraw"));
    expect([await shown(), versions()]).toEqual([saying("was withdrawn", "was reopened"), []]);
  });

  test("shows an expiry, and a withdrawal that follows an approval", async () => {
    const { shown } = await setUp("app");
    const [late, approved] = [await t.agent.create(call("pay", {})), await t.agent.create(call("pay", {}))];
    await shown();
    await age(late, "4 days");
    await t.operator.decide(late, "approve");
    ok(await t.operator.decide(approved, "approve"));
    expect(await shown()).toEqual(saying("expired with no decision", "was approved"));
    ok(await t.agent.act(approved, "withdraw"));
    expect((await shown())[1]).toContain("was withdrawn");
  });

  test("keeps a message true while its notices go into a digest", async () => {
    const { shown } = await setUp("app");
    const review = await t.agent.create(call("pay", {}));
    for (let count = 1; count < FLOOD; count++) await t.agent.create(call("pay", { count }));
    await shown();
    ok(await t.manager.decide(review, "approve"));
    await shown();
    const reopened = ok(await t.manager.act(review, "revoke"));
    expect((await shown())[0]).toContain("Reopened by");
    ok(await t.manager.decide(reopened, "reject"));
    expect((await shown())[0]).toContain("was rejected");
  });

  test("posts anew if its message was deleted, and has no buttons without a signing secret", async () => {
    const { slack, shown } = await setUp("app", { signing_secret: "" });
    const review = await t.agent.create(call("pay", {}));
    await shown();
    expect(buttonsOf(slack.messages.pop())).toEqual([]);
    ok(await t.operator.decide(review, "approve"));
    expect(await shown()).toEqual(saying("was approved"));
  });

  test("retries a passing `ok: false`, and explains a lasting one", async () => {
    const { slack, channel } = await setUp("app");
    slack.script(...["internal_error", "not_in_channel"].map((error) => ({ body: { ok: false, error } })));
    await t.agent.create(call("pay", {}));
    const detail = expect.stringMatching(/not_in_channel.*\/invite/);
    expect(await channel.settle()).toMatchObject([{ state: "failed", attempts: 2, detail }]);
  });
});
