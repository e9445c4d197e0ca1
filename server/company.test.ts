import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { PASSWORD } from "@/test/accounts";
import { apiClient, call, ok, refusal } from "@/test/client";
import { withRuntime } from "@/test/database";
import { newInstall } from "@/test/install";
import { startReceiver, until } from "@/test/notifications";
import { tablesHolding } from "@/test/tables";

withRuntime();

const CUSTOMER = "sample.customer@example.org";
const TEAMS = ["finance", "support"];
const POLICY = `queues:
${TEAMS.map((team) => `  - { name: ${team}, leads: [${team}-lead@example.com] }`).join("\n")}
rules:
${TEAMS.map((team) => `  - { name: ${team}, when: { agent: ${team}-bot }, effect: review, queue: ${team} }`).join("\n")}
`;

test("a script sets up two teams, their agents run, and one customer is erased from all of it", async () => {
  const { databaseUrl, secret } = runtime();
  const install = await newInstall({ embedded: true, env: { DATABASE_URL: databaseUrl, HOLDSHORT_SECRET: secret } });
  const [{ url }, receiver] = [await install.serve(), await startReceiver()];
  // A token decides in its owner's name, so only the command line makes one for someone else.
  const clientOf = async (email) => apiClient(url, (await install.runJson(["token", "add", email])).token);
  await install.runJson(["user", "add", "admin@example.com", "--role", "admin", "--password-stdin"], {
    input: PASSWORD,
  });
  const admin = await clientOf("admin@example.com");
  const create = async (path, body) => {
    const reply = await admin.send("POST", path, body);
    expect(reply.status, reply.text).toBe(201);
    return reply.json;
  };

  const teams = {};
  for (const team of TEAMS) {
    const { email } = await create("/users", {
      email: `${team}-lead@example.com`,
      role: "operator",
      password: PASSWORD,
    });
    const { key } = await create("/agents", { name: `${team}-bot` });
    teams[team] = { lead: await clientOf(email), agent: apiClient(url, key) };
  }
  expect(ok(await admin.send("PUT", "/policy?dry_run=true", POLICY)).changes.queues.added).toEqual(TEAMS);
  expect(refusal(await admin.send("PUT", "/policy?dryrun=true", POLICY))).toBe("422 invalid_request");
  expect(ok(await admin.send("PUT", "/policy", POLICY))).toEqual({ version: 1, changed: true, warnings: [] });
  const asJson = (await admin.get("/policy")).text;
  expect(refusal(await admin.send("PUT", "/policy", asJson, { headers: { "if-match": '"0"' } }))).toBe(
    "409 version_conflict",
  );
  expect(ok(await admin.send("PUT", "/policy?dry_run=true", asJson)).changes.rules.changed).toEqual([]);
  const channel = await create("/channels", { type: "webhook", name: "Sample", settings: { url: receiver.url } });
  expect(channel.generated.secret).toMatch(/^whsec_/);
  expect((await admin.get("/channels")).text).not.toContain(channel.generated.secret);

  for (const { lead, agent } of Object.values(teams))
    for (const to of [CUSTOMER, "another.customer@example.org"]) {
      const review = await agent.create(call("refund", { to, amount: 5 }));
      ok(await lead.act(review, "comments", { text: `I wrote to ${to}` }));
      ok(await lead.decide(review, "edit", { arguments: { to, amount: 4 }, note: `Less for ${to}` }));
      const attempt_id = randomUUID();
      expect(ok(await agent.resume(review, { attempt_id })).tool_call.arguments).toEqual({ to, amount: 4 });
      ok(await agent.act(review, "outcome", { attempt_id, status: "succeeded", result: { to } }));
    }
  await until(() => receiver.requests.filter(({ body }) => body.includes('"review.finished"')).length === 4);

  for (const [team, { lead }] of Object.entries(teams)) {
    expect(new Set(ok(await lead.get("/audit")).items.map(({ data }) => data.agent))).toEqual(new Set([`${team}-bot`]));
    expect(ok(await lead.get("/insights")).total).toMatchObject({ reviews: 2, edit: 2 });
  }

  const preview = await install.run(["erase", CUSTOMER, "--dry-run"]);
  expect(preview.stdout).toMatch(/^This would purge 2 reviews\.\n +#1 +finished +finance-bot +refund/);
  expect(ok(await admin.send("POST", "/erasures", { match: CUSTOMER }))).toMatchObject({ reviews: 2, purged: 2 });
  expect(await install.runJson(["erase", "-"], { input: `${CUSTOMER}\r\n` })).toMatchObject({ reviews: 0 });

  const chain = join(install.folder, "chain.jsonl");
  const { public_key } = await install.runJson(["audit", "export", chain]);
  const exports = [(await install.run(["audit", "export"])).stdout];
  for (const path of ["/audit/export?format=csv", "/audit/export", "/events?limit=200", "/reviews"])
    exports.push((await admin.get(path)).text);
  for (const text of exports)
    expect([text.includes(CUSTOMER), text.includes("another.customer")]).toEqual([false, true]);
  expect(await tablesHolding(CUSTOMER)).toEqual([]);
  expect(ok(await admin.get("/audit/verification"))).toMatchObject({ ok: true });
  expect(await install.runJson(["audit", "verify", "--file", chain, "--public-key", public_key])).toMatchObject({
    ok: true,
  });

  const {
    items: [
      {
        keys: [old],
      },
    ],
  } = await install.runJson(["agent", "list"]);
  const { key } = await install.runJson(["agent", "rotate", "finance-bot", "--grace-hours", "1"]);
  expect((await install.runJson(["agent", "revoke", "finance-bot", old.id])).keys).toMatchObject([
    { hint: key.slice(-4) },
  ]);
  await install.runJson(["user", "disable", "support-lead@example.com"]);
  expect((await install.run(["user", "list"])).stdout).toMatch(
    /support-lead@example.com +operator +disabled +0 +support \(lead\)/,
  );
  for (const ended of [teams.finance.agent, teams.support.lead])
    await until(async () => (await ended.get("/reviews")).status === 401);
}, 180_000);
