import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { seal } from "@/lib/audit/chain/seal";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { listChannels } from "@/lib/notifications/channels/list-channels";
import { rotateSecret } from "@/lib/notifications/channels/save-channel";
import { changeChannel } from "@/lib/notifications/delivery/change-channel";
import { retryDelivery } from "@/lib/notifications/delivery/retry-delivery";
import { testChannel } from "@/lib/notifications/delivery/test-channel";
import { newUser } from "@/test/actors";
import { withApi } from "@/test/api";
import { callText, ok } from "@/test/client";
import { newChannel, startReceiver, withDeliveries } from "@/test/notifications";
import { checkpoint } from "@/test/payloads";

const t = withApi();
withDeliveries();

async function newWebhook(rest) {
  const receiver = await startReceiver();
  const channel = await newChannel("webhook", { url: `${receiver.url}/hook` }, rest);
  const verify = ({ body, headers }, secret = channel.generated.secret) => new Webhook(secret).verify(body, headers);
  return { ...channel, receiver, verify, events: () => receiver.requests.map((request) => verify(request)) };
}

const attempted = (hook, times) => hook.logOnce(([first]) => first?.attempts === times).then(([first]) => first);

test("a decision wakes an agent, which resumes from the event alone", async () => {
  const hook = await newWebhook({ agent: t.agent.name });
  const resumed = {};
  hook.receiver.script(200, async (request) => {
    resumed.reply = await t.agent.resume(hook.verify(request).data.review);
    return 204;
  });
  const args = '{"id":9007199254740993,"price":10.10,"note":"é😀\\ud83d","password":"dummy-value"}';
  const review = await t.agent.create(callText("issue_refund", args, { state: { step: 3 } }));
  await hook.receiver.received(1);
  ok(await t.operator.decide(review, "approve"));
  const [, decided] = await hook.receiver.received(3);

  expect(ok(resumed.reply)).toMatchObject({ action: "run", state: { step: 3 } });
  expect(resumed.reply.text).toContain(args);
  expect(decided.body).toContain('{"id":9007199254740993,"price":10.10,"note":"é😀\\ud83d","password":');
  expect(decided.body).not.toContain("dummy-value");

  await seal();
  const { items } = ok(await t.agent.get("/events"));
  expect(items.map(({ type }) => type)).toEqual(["review.created", "review.approved", "review.resumed"]);
  expect(hook.receiver.requests.map(({ headers }) => headers["webhook-id"])).toEqual(items.map(({ id }) => id));
  expect(hook.events().at(-1)).toEqual(items.at(-1));
});

test("an agent's webhook has only its own events, and the install's has all but no token", async () => {
  const [own, install] = [await newWebhook({ agent: t.agent.name }), await newWebhook()];
  const review = await t.agent.create(checkpoint());
  ok(await t.operator.get(`/reviews/${review.id}/payload`));
  await t.other.create(checkpoint());
  await Promise.all([own.settle(), install.settle()]);

  expect(own.events()).toMatchObject([{ type: "review.created", data: { review: { id: review.id } } }]);
  const types = install.events().map(({ type }) => type);
  expect(types.sort()).toEqual(["review.created", "review.created", "review.revealed"]);
  expect(JSON.stringify(install.events())).not.toContain("resume_token");
});

test("every retry has the same id and body, a fresh timestamp, and the secret of the moment", async () => {
  const hook = await newWebhook({ agent: t.agent.name });
  hook.receiver.script({ status: 503, headers: { "retry-after": "3600" } });
  const review = await t.agent.create(checkpoint());
  const delivery = await attempted(hook, 1);
  expect(Date.parse(delivery.due_at) - Date.parse(delivery.created_at)).toBeGreaterThanOrEqual(3_600_000);
  expect(JSON.stringify(await runtime().db.$client`select * from webhook_messages`)).not.toContain(review.resume_token);

  ok(await t.operator.decide(review, "reject"));
  const [{ value: replaced }] = (await rotateSecret(COMMAND_LINE, hook.id)).generated;
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 10_000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  await hook.settle();

  const [first, again, next] = hook.receiver.requests;
  expect([again.headers["webhook-id"], again.body]).toEqual([first.headers["webhook-id"], first.body]);
  expect(again.headers["webhook-timestamp"] - first.headers["webhook-timestamp"]).toBeGreaterThanOrEqual(10);
  expect(hook.verify(again, replaced).data.review.status).toBe("pending");
  expect(() => hook.verify(again)).toThrow("signature");
  expect(hook.verify(next, replaced).type).toBe("review.rejected");
});

test("a retry holds no token once the channel is no longer the agent's", async () => {
  const hook = await newWebhook({ agent: t.agent.name });
  hook.receiver.script({ status: 429, headers: { "retry-after": "3600" } });
  await t.agent.create(checkpoint());
  await attempted(hook, 1);
  await changeChannel(COMMAND_LINE, hook.id, { agent: null });
  await hook.settle();
  expect(hook.events().map(({ data }) => "resume_token" in data.review)).toEqual([true, false]);
});

test("only 2xx is success: all else is tried ten times, and then only by hand", async () => {
  const hook = await newWebhook();
  const redirect = { status: 307, headers: { location: `${hook.receiver.url}/elsewhere` } };
  hook.receiver.script(redirect, 304, 400, 401, 404, 429, "reset", 500, 502, 500);
  await t.agent.create(checkpoint());
  const [delivery] = await hook.settle();
  expect(delivery).toMatchObject({ state: "failed", attempts: 10, detail: "HTTP 500" });

  await retryDelivery(COMMAND_LINE, delivery.id);
  expect(await hook.settle()).toMatchObject([{ state: "delivered" }]);
  expect(new Set(hook.receiver.requests.map(({ path, body }) => path + body)).size).toBe(1);
}, 60_000);

test("410 disables the channel", async () => {
  const hook = await newWebhook();
  hook.receiver.script(410);
  await t.agent.create(checkpoint());
  // Disabling fails the delivery before its attempt is counted.
  await attempted(hook, 1);
  expect(await hook.settle()).toMatchObject([{ state: "failed", attempts: 1 }]);
  expect(await listChannels(COMMAND_LINE)).toMatchObject([{ enabled: false, last_error: "HTTP 410" }]);
});

test("the test event is signed, with a secret that is not shown again", async () => {
  const hook = await newWebhook();
  const admin = await newUser("admin");
  expect(await testChannel(admin, hook.id)).toMatchObject({ delivered: true });
  expect(hook.events()).toMatchObject([{ type: "channel.tested", data: { by: admin.email } }]);
  expect(hook.generated.secret).toMatch(/^whsec_[\w+/]{43}=$/);
  expect(JSON.stringify(await listChannels(admin))).not.toContain(hook.generated.secret);
});

test("a token in the URL is neither stored in the clear nor shown, and a new URL keeps the signing secret", async () => {
  const hook = await newWebhook();
  const admin = await newUser("admin");
  const edit = (url) => changeChannel(admin, hook.id, { name: hook.name, settings: { url } });
  expect((await edit(`${hook.receiver.url}/in?token=sample-url-token`)).generated).toEqual([]);
  await edit("");
  hook.receiver.script({ status: 401, body: "sample-url-token is unknown" });
  expect((await testChannel(admin, hook.id)).detail).toBe("HTTP 401: [secret] is unknown");
  expect(hook.events()).toHaveLength(1);

  const sql = runtime().db.$client;
  const listed = await listChannels(admin);
  expect(listed.find(({ id }) => id === hook.id).hosts).toEqual([new URL(hook.receiver.url).host]);
  const seen = [listed, await sql`table channels`, await sql`table deliveries`, await sql`table audit`];
  expect(JSON.stringify(seen)).not.toContain("sample-url-token");
});
