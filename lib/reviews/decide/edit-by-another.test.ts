import { readMigrationFiles } from "drizzle-orm/migrator";
import { beforeAll, expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { readInsights } from "@/lib/insights/read";
import { applyPolicy } from "@/lib/policy/apply";
import { agentClient, userClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { listed } from "@/test/insights";

const t = withApi();
let colleague;
let admin;
beforeAll(async () => {
  colleague = await userClient("operator");
  admin = await userClient("admin");
  const rules = [
    { name: "large", when: { condition: "args.amount > 1000" }, effect: "review", queue: "managers", approvals: 2 },
    { name: "two", effect: "review", approvals: 2 },
  ];
  await applyPolicy(COMMAND_LINE, JSON.stringify({ rules }));
});

const edit = async (user, review, amount) => ok(await user.edit(review, `{"amount":${amount}}`));
const approve = async (user, review) => ok(await user.decide(review, "approve", { note: "Odd \u0000 text" }));

const HISTORIES = [
  ["an edit by the first of two approvers", true, (review) => edit(t.operator, review, 20)],
  [
    "an edit that moves the call out of its author's queue",
    true,
    async (review) => approve(admin, await edit(t.operator, review, 2000)),
  ],
  ["two plain approvals", false, (review) => approve(t.operator, review)],
  [
    "an edit that was undone",
    false,
    async (review) => approve(t.operator, ok(await t.operator.act(await edit(t.operator, review, 20), "revoke"))),
  ],
  ["an edit back to the proposal", false, async (review) => edit(colleague, await edit(t.operator, review, 20), 249)],
];

test.each(HISTORIES)("%s counts as an edit: %s", async (_, isEdit, before) => {
  const agent = await agentClient();
  const { id } = await approve(t.manager, await before(await agent.create(call("refund", { amount: 249 }))));

  async function expectCounted() {
    const { decision } = await agent.read({ id });
    expect([decision.type, decision.edited_by?.name]).toEqual(["approve", isEdit ? t.operator.email : undefined]);
    expect(await listed(t.manager, { agent: agent.name, decision: "edit" })).toEqual(isEdit ? [id] : []);
    const { total } = await readInsights(t.manager.actor, { agent: agent.name });
    expect([total.edit, total.approve]).toEqual(isEdit ? [1, 0] : [0, 1]);
  }
  await expectCounted();

  // As an earlier release stored it, and then migrated.
  const sql = runtime().db.$client;
  await sql`
    update reviews set decision_type = 'approve', decision = regexp_replace(decision, ',"edited_by":{[^}]*}', '')
    where id = ${id}`;
  expect((await agent.read({ id })).decision).not.toHaveProperty("edited_by");
  const statements = readMigrationFiles({ migrationsFolder: "db/migrations" }).flatMap((migration) => migration.sql);
  await sql.unsafe(statements.find((statement) => statement.includes("edited_by")));
  await expectCounted();
});
