import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { guard, Holdshort, LongDecimal, RawJson } from "../src/index";
import { ok, runNode, standIn, until, withHoldshort } from "./holdshort";

const t = withHoldshort();
const example = (name) => join(import.meta.dirname, "../examples", name);

function newTool(fields = {}, client = t.client) {
  const tool = { name: `tool_${randomUUID().slice(0, 8)}`, run: vi.fn((args) => ({ got: args.n })), ...fields };
  return { ...tool, query: `tool=${tool.name}`, guarded: guard(tool, client) };
}

/** Passes requests on to Holdshort, but drops the first reply of each kind. */
async function losingReplies() {
  const seen = new Set();
  return standIn(async (request, response) => {
    const { method, url, headers } = request;
    const body = method === "GET" ? undefined : await buffer(request);
    const reply = await fetch(t.server.url + url, { method, body, headers: { ...headers, connection: "close" } });
    const kind = method + url.split("?")[0];
    if (seen.has(kind)) response.writeHead(reply.status).end(await reply.text());
    else response.destroy();
    seen.add(kind);
  });
}

test("an approved call runs once with the caller's own values, and its outcome is reported", async () => {
  const { guarded, run, query, name } = newTool({
    description: "Counts.",
    inputSchema: { required: ["n"] },
    risk: "high",
  });
  const args = { n: 1, big: 5n, at: new Date(0) };
  const result = guarded(args, { context: { pause_reason: "Just in case" } });
  const review = await t.decide(query, "approve");
  expect(await result).toEqual({ got: 1 });
  expect(run.mock.calls.map(([given]) => given)).toEqual([args]);
  expect(review).toMatchObject({ risk: "high", payload: { pause_reason: "Just in case" } });
  expect((await t.reviews(query))[0].outcome).toMatchObject({ status: "succeeded", result: { got: 1 } });
  await expect(guarded({})).rejects.toMatchObject({
    reason: "refused",
    message: expect.stringContaining(`${name} did not run`),
  });
});

test("what runs is the edit, even if the caller changes its object meanwhile, and no number is rounded", async () => {
  const { guarded, run, query } = newTool();
  const args = { n: 1, id: 9007199254740993n, keep: "a" };
  const attempt = guarded.attempt(args);
  const [review] = await t.pending(query);
  args.keep = "changed";
  ok(await t.manager.edit(review, '{"n":2,"id":9007199254740995,"keep":"a","rate":0.10000000000000000001}'));
  expect(await attempt).toMatchObject({
    ran: true,
    edited: true,
    message: expect.stringContaining("from 9007199254740993 to"),
  });
  const [[given]] = run.mock.calls;
  expect(given).toEqual({ n: 2, id: 9007199254740995n, keep: "a", rate: new LongDecimal("0.10000000000000000001") });
  expect(() => given.rate * 2).toThrow("cannot be held");
  for (const n of [Number.NaN, new Map([[1, 2]])]) await expect(guarded({ n })).rejects.toThrow("JSON cannot hold");
});

test("a rejection, an answer and an expiry each say why nothing ran", async () => {
  const { guarded, run, query } = newTool();
  const rejected = guarded({ n: 1 }).catch((error) => error);
  await t.decide(query, "reject", { note: "Not today" });
  expect(await rejected).toMatchObject({
    name: "NotRunError",
    reason: "rejected",
    message: expect.stringContaining("Not today"),
  });
  const answered = guarded.attempt({ n: 2 });
  await t.decide(query, "answer", { answer: "Use the other one" });
  expect(await answered).toMatchObject({ reason: "answered", message: expect.stringContaining("Use the other one") });
  expect(await guarded.attempt({ n: 3 }, { context: { timeout_threshold: 0.1 } })).toMatchObject({ reason: "expired" });
  expect(run).not.toHaveBeenCalled();
});

test("a thrown error and a result that counts as a failure are both reported as failed", async () => {
  const run = ({ n }) => (n ? { ok: false } : Promise.reject(new Error("No funds")));
  const { guarded, query } = newTool({ run, isFailure: (result) => !result.ok });
  for (const n of [0, 1]) await Promise.all([guarded({ n }).catch(String), t.decide(query, "approve")]);
  expect((await t.reviews(query)).map(({ outcome }) => outcome)).toMatchObject([
    { status: "failed", error: "No funds" },
    { status: "failed", result: { ok: false } },
  ]);
});

test("a suspended call goes on elsewhere, once however many try, and only as its own tool", async () => {
  const { guarded, run, query, name } = newTool();
  const { id } = await guarded.suspend({ n: 1 }, { context: { state: { step: 4 } } });
  const elsewhere = () => guard({ name, run }, new Holdshort({ url: t.server.url, apiKey: t.env.HOLDSHORT_API_KEY }));
  expect(await elsewhere().resume(id, { waitMs: 0 })).toMatchObject({ reason: "pending" });
  await t.decide(query, "approve");
  expect(await newTool().guarded.resume(id)).toMatchObject({ reason: "refused" });
  await Promise.all(Array.from({ length: 5 }, () => elsewhere().resume(id)));
  expect(run.mock.calls).toMatchObject([[{ n: 1 }, { state: { step: 4 } }]]);
  expect(await elsewhere().resume(id)).toMatchObject({ ran: true, replayed: true, result: { got: 1 } });
});

test("a precondition that changes during the wait takes it back to a person", async () => {
  let row = "1";
  const { guarded, run, query } = newTool({ preconditions: () => ({ row }) });
  const result = guarded({ n: 1 });
  await t.pending(query);
  row = "2";
  await t.decide(query, "approve");
  const [reopened] = await t.pending(query);
  expect([reopened.reopening.stale, run.mock.calls]).toEqual([
    [{ field: "preconditions.row", was: "1", now: "2" }],
    [],
  ]);
  await t.decide(query, "approve");
  expect(await result).toEqual({ got: 1 });
});

test("what would be dropped or never run is refused before anything is posted", async () => {
  const { guarded, query } = newTool();
  for (const second of [{ dryRun: true }, 5, { context: { preconditions: { row: "1" } } }]) {
    await expect(guarded({ n: 1 }, second)).rejects.toThrow(TypeError);
  }
  expect(() => guard(async function* lazy() {}, t.client)).toThrow("generator");
  expect(await t.reviews(query)).toEqual([]);
});

test("an edit keeps the caller's types, and a failure test that throws loses no result", async () => {
  const { guarded, run, query } = newTool({ isFailure: (result) => result.absent.field });
  const result = guarded({ n: 5n, at: new Date(0) });
  await t.decide(query, "edit", { arguments: { n: 6, at: "2026-01-02T03:04:05Z" } });
  expect([await result, run.mock.calls[0][0].at]).toEqual([{ got: 6n }, new Date("2026-01-02T03:04:05Z")]);
  expect((await t.reviews(query))[0].outcome.status).toBe("failed");
});

test("a value that the operator would not see whole is refused before anything is posted", async () => {
  const { guarded, query } = newTool();
  await expect(guarded({ job: { table: "carts", all: true, toJSON: () => "carts" } })).rejects.toThrow("/job/toJSON");
  await expect(guarded.suspend({ job: new (class DropAll {})() })).rejects.toThrow("instance of DropAll, at /job");
  expect(await t.reviews(query)).toEqual([]);
});

test("neither the caller nor a precondition can change what runs", async () => {
  const preconditions = ({ rows }) => ({ count: String(rows.push(9)) });
  const { guarded, run, query } = newTool({ preconditions });
  const args = { at: new Date(0), rows: [4], note: undefined };
  const result = guarded(args);
  args.at.setTime(5);
  args.rows.push(5);
  await t.decide(query, "approve");
  await result;
  expect(run.mock.calls[0][0]).toStrictEqual({ at: new Date(0), rows: [4] });
});

test("an edit that the caller's type cannot hold does not run", async () => {
  const { guarded, run, query } = newTool({ preconditions: ({ at }) => ({ year: String(at.getUTCFullYear()) }) });
  const attempt = guarded.attempt({ at: new Date(0) });
  await t.decide(query, "edit", { arguments: { at: "2026-02-30T00:00:00Z" } });
  expect(await attempt).toMatchObject({ reason: "refused", message: expect.stringContaining("edited value at /at") });
  expect(run).not.toHaveBeenCalled();
  expect((await t.reviews(query))[0].outcome.status).toBe("failed");
});

test("aborting while the post is under way withdraws the review too", async () => {
  const cancel = new AbortController();
  const url = await standIn(async (request, response) => {
    const { method, headers } = request;
    const reply = await fetch(t.server.url + request.url, { method, headers, body: await buffer(request) });
    cancel.abort(new Error("Stopped"));
    response.writeHead(reply.status).end(await reply.text());
  });
  const client = new Holdshort({ url, apiKey: t.env.HOLDSHORT_API_KEY });
  const session_id = randomUUID();
  const asking = client.clarification({ session_id, raw: { original_request: "Go" } }, { signal: cancel.signal });
  await expect(asking).rejects.toThrow("Stopped");
  expect(await t.reviews(`session_id=${session_id}`)).toMatchObject([{ status: "withdrawn" }]);
});

test("aborting withdraws the review", async () => {
  const { guarded, query } = newTool();
  const cancel = new AbortController();
  const result = guarded({ n: 1 }, { signal: cancel.signal });
  await t.pending(query);
  cancel.abort(new Error("Stopped"));
  await expect(result).rejects.toThrow("Stopped");
  expect((await t.reviews(query))[0].status).toBe("withdrawn");
});

test("tools of several processes share a registry, and one bad schema stops no other tool", async () => {
  const clientOf = () => new Holdshort({ url: t.server.url, apiKey: t.env.HOLDSHORT_API_KEY });
  const shared = clientOf();
  const bad = newTool({ inputSchema: { type: "nonsense" } }, shared);
  const tools = [newTool({}, shared), newTool({}, clientOf()), newTool({}, clientOf())];
  const attempts = await Promise.all([bad, ...tools].map(({ guarded }) => guarded.attempt({ n: 1 }, { waitMs: 0 })));
  expect(attempts.map(({ reason }) => reason)).toEqual(["pending", "pending", "pending", "pending"]);
  const { items } = ok(await t.manager.get("/audit?action=tools.registered"));
  expect(items.flatMap(({ data }) => data.removed)).toEqual([]);
});

test("when the first reply to every request is lost, there is one review and one run", async () => {
  const { guarded, run, query } = newTool(
    {},
    new Holdshort({ url: await losingReplies(), apiKey: t.env.HOLDSHORT_API_KEY }),
  );
  const result = guarded({ n: 1 });
  await t.decide(query, "approve");
  expect(await result).toEqual({ got: 1 });
  expect(run).toHaveBeenCalledOnce();
  expect(await t.reviews(query)).toMatchObject([{ status: "finished" }]);
});

test.each([
  ["is down", undefined],
  ["answers 500", (_, response) => response.writeHead(500).end("{}")],
  ["answers with a page", (_, response) => response.end("<html>Sign in</html>")],
  ["answers with a bare yes", (_, response) => response.end('{"action":"run"}')],
  ["redirects", (_, response) => response.writeHead(302, { location: "/elsewhere" }).end()],
])("nothing runs when Holdshort %s", async (_, handler) => {
  const { guarded, run } = newTool({}, new Holdshort({ url: await standIn(handler), apiKey: "key", retryMs: 150 }));
  await expect(guarded({ n: 1 })).rejects.toMatchObject({ name: "NotRunError", reason: "unavailable" });
  expect(run).not.toHaveBeenCalled();
});

test("nothing runs for an agent that stays over a limit, and the error names it", async () => {
  const url = await standIn((_, response) => response.writeHead(429).end('{"code":"too_many_pending"}'));
  const { guarded, run } = newTool({}, new Holdshort({ url, apiKey: "key", retryMs: 150 }));
  await expect(guarded({ n: 1 })).rejects.toThrow("too_many_pending");
  expect(run).not.toHaveBeenCalled();
});

describe("as a program", () => {
  test("an agent that is killed at each pause ends as one that was never interrupted", async () => {
    const decisions = [["approve"], ["edit", { arguments: { invoice: "A-2", amount: 100 } }], ["approve"]];
    async function runAgent(session, interrupt) {
      const ledger = join(t.install.folder, session);
      const start = () => runNode([example("restartable.mjs"), session, ledger], t.env);
      let agent = start();
      for (const decision of decisions) {
        await t.pending(`session_id=${session}`);
        if (interrupt && agent.child.kill("SIGKILL")) await agent.ended;
        await t.decide(`session_id=${session}`, ...decision);
        if (interrupt) agent = start();
      }
      const { stdout } = await agent.ended;
      return {
        stdout,
        ledger: readFileSync(ledger, "utf8"),
        reviews: (await t.reviews(`session_id=${session}`)).length,
      };
    }
    const whole = { stdout: "175 left.\n", ledger: "A-1 450\nA-2 100\nA-3 175\n", reviews: 3 };
    expect([await runAgent("calm", false), await runAgent("killed", true)]).toEqual([whole, whole]);
  });

  test("a waiting agent outlives a restart of the server", async () => {
    const agent = runNode([example("guard.mjs")], t.env);
    await t.pending("tool=issue_refund");
    await t.server.kill();
    await t.server.start();
    await t.decide("tool=issue_refund", "approve");
    expect(await agent.ended).toMatchObject({ code: 0, stdout: "Refunded 80 on order 1042.\n" });
  });
});

describe("a call that a rule allows", () => {
  beforeAll(async () => {
    const rules = [{ name: "reads", when: { tool: "read_*" }, effect: "allow" }];
    await t.install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ rules }) });
    // The server keeps the old policy for a moment.
    const probe = { pending_action: { tool: "read_probe", arguments: {} } };
    const { client } = await t.addAgent();
    await until(async () => (await client.post(probe)).status === "decided", "the policy");
  });
  const allowedTool = (run, client) => newTool({ name: `read_${randomUUID().slice(0, 8)}`, run }, client);

  test("starts after one request, and has a plan only if its tool takes the reply", async () => {
    const requests = vi.spyOn(globalThis, "fetch");
    onTestFinished(() => requests.mockRestore());
    const paths = () =>
      requests.mock.calls.map(([url]) => new URL(url).pathname).filter((path) => path !== "/api/v1/tools");
    const attempt = await allowedTool((_args) => paths()).guarded.attempt({ n: 1 });
    expect([attempt.result, attempt.review.payload]).toEqual([["/api/v1/reviews"], undefined]);
    expect(await allowedTool((_args, { plan }) => plan.tool_call.arguments).guarded({ n: 2 })).toEqual({ n: 2 });
  });

  test("runs once although every reply is lost once", async () => {
    const client = new Holdshort({ url: await losingReplies(), apiKey: t.env.HOLDSHORT_API_KEY });
    const { guarded, run, query } = allowedTool(
      vi.fn(() => "read"),
      client,
    );
    expect([await guarded({ n: 1 }), run.mock.calls.length]).toEqual(["read", 1]);
    expect(await t.reviews(query)).toMatchObject([{ outcome: { status: "succeeded" } }]);
  });

  /** A tool whose first post is stored, and then cancelled before its reply arrives. */
  async function cancelledDuringPost() {
    const cancel = new AbortController();
    const url = await standIn(async (request, response) => {
      const { method, url, headers } = request;
      const body = method === "GET" ? undefined : await buffer(request);
      const reply = await fetch(t.server.url + url, { method, body, headers });
      if (url.startsWith("/api/v1/reviews")) cancel.abort();
      response.writeHead(reply.status).end(await reply.text());
    });
    return { ...allowedTool(vi.fn(), new Holdshort({ url, apiKey: t.env.HOLDSHORT_API_KEY })), signal: cancel.signal };
  }

  test("is recorded as failed if the run is cancelled while its post is under way", async () => {
    const { guarded, run, query, signal } = await cancelledDuringPost();
    await expect(guarded({ n: 1 }, { signal })).rejects.toThrow("aborted");
    expect([run.mock.calls, await t.reviews(query)]).toMatchObject([[], [{ outcome: { status: "failed" } }]]);
  });

  test("runs when it is asked for again after such a cancellation with keepOpen", async () => {
    const { guarded, run, query, signal } = await cancelledDuringPost();
    const idempotencyKey = randomUUID();
    await expect(guarded({ n: 1 }, { signal, idempotencyKey, keepOpen: true })).rejects.toThrow("aborted");
    await guarded({ n: 1 }, { idempotencyKey });
    expect([run.mock.calls.length, await t.reviews(query)]).toMatchObject([1, [{ outcome: { status: "succeeded" } }]]);
  });
});

describe("a preview", () => {
  const PREVIEW = {
    title: "Pay 1 EUR",
    facts: [{ label: "Account", value: { id: 9007199254740993n } }],
    changes: [{ label: "Balance", before: 3, after: null }],
    diff: "@@ -1 +1 @@\n-3\n+2\n",
    links: [{ label: "Bill", url: "https://shop.example.com/bills/1" }],
  };
  const fail = (thrown) => () => {
    throw thrown;
  };
  async function previewOf(review) {
    const { preview, preview_error } = (await t.client.payload(review)).payload;
    return { preview, preview_error };
  }

  test("is a field of a plain checkpoint", async () => {
    const review = await t.client.checkpoint({ name: "look" }, {}, { preview: PREVIEW });
    expect(await previewOf(review)).toEqual({ preview: PREVIEW });
  });

  test("that never comes does not outlast an abort", async () => {
    const controller = new AbortController();
    const { guarded } = newTool({ preview: () => new Promise(() => setImmediate(() => controller.abort())) });
    await expect(guarded({}, { signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
  });

  test("cannot change what is posted or runs", async () => {
    const { guarded, query } = newTool({ preview: ({ n }) => ({ facts: [{ label: "First", value: n.shift() }] }) });
    const result = guarded({ n: [1, 2] });
    const { payload } = await t.decide(query, "approve");
    expect([await result, payload.pending_action.arguments]).toEqual([{ got: [1, 2] }, { n: [1, 2] }]);
    expect(payload.preview).toEqual({ facts: [{ label: "First", value: 1 }] });
  });

  test.each([
    ["may be async", async () => PREVIEW, {}, { preview: PREVIEW }],
    ["may be nothing", () => {}, {}, {}],
    ["gives way to one in the context", fail("unused"), { preview: PREVIEW }, { preview: PREVIEW }],
  ])("%s", async (_, preview, context, fields) => {
    expect(await previewOf(await newTool({ preview }).guarded.suspend({}, { context }))).toEqual(fields);
  });

  test.each([
    ["throws", fail(new RangeError("The bank is closed. ".repeat(100))), /^RangeError: The bank is closed.{270}$/],
    ["throws what is no error", fail(Object.create(null)), /null prototype/],
    ["is no object", () => "Pays 1", /must be an object/],
    ["is no JSON", () => ({ facts: new Map() }), /cannot hold a Map/],
    ["holds broken JSON", () => ({ facts: new RawJson("[") }), /^SyntaxError/],
    ["is too long", () => ({ diff: "x".repeat(1_000_000) }), /characters long/],
    ["the server refuses", () => ({ facts: JSON.parse("[".repeat(110) + "]".repeat(110)) }), /^HoldshortError/],
  ])("that %s leaves the call waiting for a person, with the cause", async (_, preview, cause) => {
    const { guarded, run } = newTool({ preview });
    const { reason, review } = await guarded.attempt({}, { waitMs: 0 });
    expect([reason, run.mock.calls]).toEqual(["pending", []]);
    expect(await previewOf(review)).toEqual({ preview_error: expect.stringMatching(cause) });
  });

  test.each([
    ["a key", () => ({ idempotencyKey: randomUUID() })],
    ["a checkpoint id", () => ({ context: { session_id: randomUUID(), checkpoint_id: "1" } })],
  ])("stays the first one for a step with %s", async (_, newStep) => {
    let made = 0;
    const [step, preview] = [newStep(), () => ({ title: `Look ${++made}` })];
    const { guarded, name, query } = newTool({ preview });
    const restarted = newTool({ name, preview }, new Holdshort({ url: t.server.url, apiKey: t.env.HOLDSHORT_API_KEY }));
    const review = await guarded.suspend({ n: 1 }, step);
    expect([(await guarded.suspend({ n: 1 }, step)).id, made]).toEqual([review.id, 1]);
    expect([(await restarted.guarded.suspend({ n: 1 }, step)).id, made]).toEqual([review.id, 2]);
    await t.decide(query, "approve");
    expect([await restarted.guarded({ n: 1 }, step), made]).toEqual([{ got: 1 }, 2]);
    expect(await previewOf(review)).toEqual({ preview: { title: "Look 1" } });
    expect(await previewOf(await guarded.suspend({ n: 1 }, newStep()))).toEqual({ preview: { title: "Look 3" } });
  });
});
