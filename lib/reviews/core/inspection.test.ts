import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { MASK } from "@/lib/masking/types";
import { applyPolicy } from "@/lib/policy/apply";
import { previewEdit } from "@/lib/reviews/decide/preview-edit";
import { agentClient, withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { clarification } from "@/test/payloads";

const t = withApi();

const REMOVE = {
  type: "object",
  properties: { path: { type: "string" }, recursive: { default: false }, dryRun: { type: "boolean" } },
};
const UNREADABLE = { type: "object", properties: { path: { type: "path" } } };
const SLOW = { properties: { path: { pattern: "^(?=a)(a+)+$" } } };

async function agentWith(schemas) {
  const agent = await agentClient();
  const tools = Object.entries(schemas).map(([name, input_schema]) => ({ name, input_schema }));
  ok(await agent.send("PUT", "/tools", { tools }));
  return agent;
}
const withSchema = (args, input_schema) => ({ pending_action: { tool: "remove", arguments: args, input_schema } });
const inspect = async (review) => ok(await t.manager.get(`/reviews/${review.id}/inspection`)).inspection;

beforeAll(() => {
  const rules = [
    { name: "no trees", when: { condition: "has(args.recursive) && args.recursive" }, effect: "deny" },
    { name: "removals", when: { tool: ["remove", "odd", "slow"] }, effect: "allow" },
  ];
  return applyPolicy(COMMAND_LINE, JSON.stringify({ rules }));
});

test("a default is seen by rules and readers, and is never added to the call that runs", async () => {
  const agent = await agentWith({ remove: REMOVE });
  const review = await agent.create(call("remove", { path: "a" }));
  expect(review).toMatchObject({ status: "decided", warnings: [] });
  expect(await inspect(review)).toEqual({
    defaults: [{ pointer: "/recursive", value: false, count: 1 }],
    unlisted: [],
    unchecked: null,
    read_only_hint: false,
  });
  expect(ok(await agent.resume(review)).tool_call.arguments).toEqual({ path: "a" });

  const tools = [{ name: "remove", input_schema: { properties: { path: {}, recursive: { default: true } } } }];
  ok(await agent.send("PUT", "/tools", { tools }));
  expect((await agent.create(call("remove", { path: "a" }))).status).toBe("rejected");
  expect(await inspect(review)).toBeNull();
});

test("an unlisted argument sends the call to a person, with a warning that an edit can put right", async () => {
  const review = await t.agent.create(withSchema({ path: "a", dry_run: true }, REMOVE));
  expect(review).toMatchObject({ status: "pending", degraded: false });
  expect(review.warnings).toEqual([{ pointer: "/pending_action/arguments/dry_run", detail: expect.any(String) }]);
  expect((await inspect(review)).unlisted).toEqual(["/dry_run"]);
  const preview = await previewEdit(t.manager.actor, review.id, '{"path":"a","dryRun":true}');
  expect(preview.inspection).toMatchObject({ defaults: [{ pointer: "/recursive", value: "false" }], unlisted: [] });
});

test.each([
  ["registered schema", async () => [await agentWith({ remove: UNREADABLE }), call("remove", { path: "a" })]],
  ["posted schema", async () => [t.agent, withSchema({ path: "a" }, UNREADABLE)]],
  ["posted list in place of a schema", async () => [t.agent, withSchema({ path: "a" }, ["path"])]],
])("a call whose %s cannot be read reaches a person, who can edit it", async (_, prepare) => {
  const [agent, body] = await prepare();
  const review = await agent.create(body);
  expect(review).toMatchObject({ status: "pending", warnings: [{ detail: expect.stringContaining("unchecked") }] });
  expect((await inspect(review)).unchecked).toContain("cannot be read");
  ok(await t.manager.edit(review, '{"path":"b"}'));
  expect(ok(await agent.resume(review)).tool_call.arguments).toEqual({ path: "b" });
});

test("schemas that are unreadable or slow leave the agent's other tools as they are", async () => {
  const agent = await agentWith({ odd: UNREADABLE, slow: SLOW, remove: REMOVE });
  for (let made = 0; made < 6; made++) {
    expect((await agent.create(call("slow", { path: `${"a".repeat(100)}!` }))).status).toBe("pending");
  }
  expect((await agent.create(call("remove", { path: "a" }))).status).toBe("decided");
  expect(refusal(await agent.post(call("remove", { path: 1 })))).toBe("422 invalid_arguments");
}, 60_000);

test("secret defaults are masked, and the items of a list cannot bury another default", async () => {
  const steps = { items: { properties: { force: { default: true } } } };
  const schema = { properties: { steps, password: { default: "sample-Zq9x7k2m" } } };
  const review = await t.agent.create(withSchema({ steps: [{ force: false }, ...Array(500).fill({})] }, schema));
  expect((await inspect(review)).defaults).toEqual([
    { pointer: "/password", value: MASK, count: 1 },
    { pointer: "/steps/1/force", value: true, count: 500 },
  ]);
});

test("only those who may read a review can read its inspection, and a handoff has none", async () => {
  const review = await t.agent.create(clarification());
  expect(await inspect(review)).toBeNull();
  expect(refusal(await t.other.get(`/reviews/${review.id}/inspection`))).toBe("404 not_found");
});
