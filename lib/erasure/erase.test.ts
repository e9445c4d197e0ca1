import { randomUUID } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { saveReply } from "@/lib/accounts/saved-replies";
import { exportChain } from "@/lib/audit/chain/export";
import { signerOf } from "@/lib/audit/chain/keys";
import { seal } from "@/lib/audit/chain/seal";
import { verifyChain } from "@/lib/audit/chain/verify";
import { verifyFile } from "@/lib/audit/chain/verify-file";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { userClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { unique } from "@/test/server";
import { tablesHolding } from "@/test/tables";

const t = withApi();
const POLICY = `rules:
  - { name: budget, when: { tool: refund }, effect: allow, limits: { max: 1, per: 1d, by: args.to } }
  - { name: checks, when: { tool: check }, effect: review, grants: { for: 1h, calls: 5 } }`;
let admin;
beforeAll(async () => {
  admin = await userClient("admin");
  await applyPolicy(COMMAND_LINE, POLICY);
});

const newCustomer = () => `${unique("customer")}@example.org`;
const erase = async (match, rest) => ok(await admin.send("POST", "/erasures", { match, ...rest }));
const reject = async (review, rest) => ok(await t.manager.decide(review, "reject", rest));
const rejected = async (payload, rest) => reject(await t.agent.create(payload), rest);
const asSuperuser = (statement) =>
  runtime().db.$client.unsafe(
    `alter table audit disable trigger user; ${statement}; alter table audit enable trigger user`,
  );

async function finish(review, result, attempt_id = randomUUID()) {
  ok(await t.agent.resume(review, { attempt_id }));
  ok(await t.agent.act(review, "outcome", { attempt_id, status: "succeeded", result }));
}

async function chain() {
  await seal();
  let text = "";
  for await (const piece of await exportChain(COMMAND_LINE)) text += piece;
  return text;
}

async function verdicts() {
  const offline = await verifyFile((await chain()).split("\n"), signerOf(runtime().secret).publicKey);
  return [await verifyChain(COMMAND_LINE), offline].map(({ faults }) => faults.map(({ message }) => message));
}

const PLACES = {
  "an argument": (her) => rejected(call("pay", { to: her })),
  "a key of the arguments": (her) => rejected(call("pay", { [her]: 1 })),
  "a masked value": (her) => rejected(call("pay", { password: her })),
  "the state": (her) => rejected(call("pay", {}, { state: { her } })),
  "UTF-16 as posted": (her) => rejected(Buffer.from(`\ufeff${JSON.stringify(call("pay", { to: her }))}`, "utf16le")),
  requested_by: (her) => rejected(call("pay", {}, { requested_by: her })),
  "the ids": (her) =>
    rejected(
      call("pay", {}, { session_id: her, checkpoint_id: her, task_id: `t-${her}`, group_id: her, correlation_id: her }),
    ),
  "a note": (her) => rejected(call("pay", {}), { note: `Ask ${her}` }),
  "a comment": async (her) => {
    const review = await t.agent.create(call("pay", {}));
    ok(await t.manager.act(review, "comments", { text: her }));
    await reject(review);
  },
  "a reason for a withdrawal": async (her) =>
    t.agent.act(await t.agent.create(call("pay", {})), "withdraw", { reason: her }),
  "an edit that was undone": async (her) => {
    const review = await t.agent.create(call("pay", { to: "nobody" }));
    ok(await t.manager.decide(review, "edit", { arguments: { to: her } }));
    const reopened = ok(await t.manager.act(review, "revoke"));
    ok(await t.manager.decide(reopened, "edit", { arguments: { to: "somebody" } }));
    await finish(review, null);
  },
  "the id of an attempt": async (her) => {
    const review = await t.agent.create(call("pay", {}));
    ok(await t.manager.decide(review, "approve"));
    await finish(review, null, her);
  },
  "a result": async (her) => {
    const review = await t.agent.create(call("pay", {}));
    ok(await t.manager.decide(review, "approve"));
    await finish(review, { mailed: her });
  },
};

test.each(Object.keys(PLACES))("a text in %s is found, and is then in no table", async (place) => {
  const her = newCustomer();
  await PLACES[place](her);
  expect(await erase(her.toUpperCase(), { dry_run: true })).toMatchObject({ reviews: 1, purged: 1 });
  expect(await tablesHolding(her)).not.toEqual([]);
  expect(await erase(her)).toMatchObject({ reviews: 1, purged: 1, kept: { audit_rows: 0 } });
  expect(await tablesHolding(her)).toEqual([]);
  expect(await erase(her)).toMatchObject({ reviews: 0, other_records: 0 });
});

test("it goes from limits, grants, stops, tasks, saved replies and searches too", async () => {
  const her = newCustomer();
  await finish(await t.agent.create(call("refund", { to: her })), null);
  await rejected(call("refund", { to: her }));
  const granting = await t.agent.create(call("check", { [her]: 1 }, { session_id: her }));
  ok(await t.manager.decide(granting, "approve", { grant: { for: "1h", calls: 2, vary: [`/${her}`] } }));
  await finish(granting, null);
  const session = { agent: t.agent.name, session_id: her, note: her };
  ok(await t.manager.send("POST", "/sessions/stop", session));
  ok(await t.agent.send("POST", "/tasks", { task_id: her, status: "failed" }));
  await saveReply(t.manager.actor, { text: `Ask ${her}` });
  await t.manager.get(`/audit/export?q=${her}`);

  expect(await erase(her)).toMatchObject({ reviews: 3, kept: { stops: 1 } });
  expect(await tablesHolding(her)).toEqual(["stops"]);
  const next = await t.agent.create(call("check", {}, { session_id: her }));
  expect(next.status).toBe("rejected");
  ok(await t.manager.send("POST", "/sessions/start", session));
  await erase(her);
  expect(await tablesHolding(her)).toEqual([]);
  // The limit still knows what it has allowed.
  expect((await t.agent.create(call("refund", { to: her }))).status).toBe("pending");
});

test("open reviews are listed and left, as are other customers' reviews and the policy", async () => {
  const [her, him] = [newCustomer(), newCustomer()];
  const [open, other] = [
    await t.agent.create(call("pay", { to: her })),
    await rejected(call("pay", { to: him }), { note: him }),
  ];
  const { version } = await applyPolicy(COMMAND_LINE, `${POLICY}\n# ${her}`);
  expect(await erase(her)).toMatchObject({
    reviews: 1,
    purged: 0,
    open_reviews: [{ id: open.id, status: "pending", found_in: ["payload", "review"] }],
    kept: { policy_versions: [version] },
  });
  expect((await t.agent.read(open)).tool_call.arguments).toEqual({ to: her });
  expect((await t.history(other)).at(-1).data.note).toBe(him);
});

test("rows read as they were written until an erasure, which is audited without the text and verifies", async () => {
  const her = newCustomer();
  const review = await rejected(call("pay", { to: her }), { note: "Not her again" });
  const [, before] = await t.history(review);
  expect(before.data).toMatchObject({ title: expect.stringContaining(her), note: "Not her again" });
  expect(Object.keys(before.data)).not.toContain("text_digest");
  expect(await chain()).toContain(her);

  await erase(her);
  const [, after, purge] = await t.history(review);
  const summary = { ...before.data.summary, text: "" };
  expect(after).toEqual({ ...before, data: { ...before.data, title: "", summary, note: null, erased: true } });
  const [done] = ok(await admin.get("/audit?action=erasure.completed")).items;
  expect(purge).toMatchObject({ actor: { name: admin.email }, data: { erasure_id: done.data.erasure_id } });
  for (const format of ["csv", "jsonl"])
    expect((await admin.get(`/audit/export?format=${format}`)).text).not.toContain(her);
  expect(await chain()).not.toContain(her);
  expect(await verdicts()).toEqual([[], []]);
});

test("a tool that is registered keeps the text and is counted, and one that was removed loses it", async () => {
  const her = newCustomer();
  const register = (tools) => t.other.send("PUT", "/tools", { tools });
  ok(await register([{ name: "mail", description: `Such as ${her}`, input_schema: { examples: [her] } }]));
  expect(await erase(her)).toMatchObject({ other_records: 0, kept: { tools: 1 } });
  ok(await register([]));
  expect(await erase(her)).toMatchObject({ kept: { tools: 0 } });
  expect(await tablesHolding(her)).toEqual([]);
});

test("no review is purged for a line break or for an id that Holdshort made", async () => {
  const review = await rejected(call("mail", { text: "Dear team,\n77001234" }));
  for (const match of ["n77001234", review.correlation_id.slice(-8)])
    expect(await erase(match, { dry_run: true })).toMatchObject({ reviews: 0 });
});

test("two erasures at once purge and audit each review once", async () => {
  const her = newCustomer();
  const reviews = [await rejected(call("pay", { to: her }, { session_id: her })), await rejected(call("pay", { her }))];
  const [one, other] = await Promise.all([erase(her), erase(her)]);
  expect([one.purged + other.purged, one.open + other.open]).toEqual([2, 0]);
  for (const review of reviews) expect(await t.actions(review)).toEqual(["created", "rejected", "purged"]);
});

test("an erasure that would purge more than was agreed to changes nothing", async () => {
  const her = newCustomer();
  for (const n of [1, 2]) await rejected(call("pay", { to: her, n }));
  expect(refusal(await admin.send("POST", "/erasures", { match: her, at_most: 1 }))).toBe("409 conflict");
  expect(await erase(her, { at_most: 2 })).toMatchObject({ purged: 2 });
});

test("a row of 0.1.0 leads to its review and is counted, and stays as it is", async () => {
  const her = newCustomer();
  const { id, number, agent } = await rejected(call("pay", {}));
  const data = JSON.stringify({ number, agent, tool: "pay", text: `Ask ${her}` });
  await runtime().db.$client`
    insert into audit (action, actor_type, actor_name, review_id, data) values ('review.commented', 'user', 'sample', ${id}, ${data})`;
  expect(await erase(her)).toMatchObject({ purged: 1, kept: { audit_rows: 1 } });
  expect(await erase(her)).toMatchObject({ reviews: 0, kept: { audit_rows: 1 } });
  expect(await verdicts()).toEqual([[], []]);
});

test.each([
  [{ match: " ab " }],
  [{ match: 4242 }],
  [{}],
  [{ match: "sample", dryRun: true }],
  [{ match: "sample", dry_run: "yes" }],
])("%j is refused", async (body) =>
  expect(refusal(await admin.send("POST", "/erasures", body))).toBe("422 invalid_request"),
);

test("a dry run that is asked for in the address is one too", async () => {
  const her = newCustomer();
  await rejected(call("pay", { to: her }));
  expect(ok(await admin.send("POST", "/erasures?dry_run=true", { match: her }))).toMatchObject({
    dry_run: true,
    reviews: 1,
  });
  expect(refusal(await admin.send("POST", "/erasures?dryrun=true", { match: her }))).toBe("422 invalid_request");
  expect(await tablesHolding(her)).toContain("payloads");
});

test("the database refuses any other change of a text, and verification names one that is forced", async () => {
  const her = newCustomer();
  const [altered, removed] = await Promise.all(
    [1, 2].map(async (n) => (await t.history(await rejected(call("pay", { to: her, n }), { note: "No" })))[1].id),
  );
  const sql = runtime().db.$client;
  for (const change of ["text = '{}'", "text = null", "text = null, erasure = 'x', actor_name = 'other'"])
    await expect(sql.unsafe(`update audit set ${change} where id = ${altered}`)).rejects.toThrow("append-only");

  await asSuperuser(`update audit set text = replace(text, '"No"', '"Yes"') where id = ${altered};
    update audit set text = null, erasure = (select max(erasure) from audit) where id = ${removed}`);
  const faults = [
    `The text of row ${altered} was altered.`,
    expect.stringContaining(`The text of row ${removed} was removed`),
  ];
  for (const found of await verdicts()) expect(found).toEqual(expect.arrayContaining(faults));
  expect(ok(await admin.get(`/audit?id=${altered}`)).items[0].data.damaged_columns).toEqual(["text"]);
  // Erasing the altered text does not cover the alteration up.
  await erase(her);
  expect((await verdicts())[0]).toHaveLength(2);
});
