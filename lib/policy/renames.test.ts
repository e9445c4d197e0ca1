import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { users } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { listChannels } from "@/lib/notifications/channels/list-channels";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { dryRunPolicy } from "@/lib/reviews/queries/dry-run";
import { userClient, withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { newChannel, startReceiver, withDeliveries } from "@/test/notifications";
import { applyPolicy } from "./apply";
import { readPolicy } from "./read";
import { queueChanges } from "./renames";

const t = withApi();
withDeliveries();

const [ann, bob, cy] = ["a@example.com", "b@example.com", "c@example.com"];
const read = (queues, queue) =>
  readPolicy(JSON.stringify({ queues, rules: [{ name: "pay", effect: "review", queue }] })).document;

describe("a queue that disappears", () => {
  const before = read([{ name: "old", members: [ann, bob] }], "old");
  test.each([
    ["is named in renamed_from", [{ name: "new", renamed_from: "Old", members: [cy] }], undefined, true],
    ["has the same members as a new one", [{ name: "new", members: [bob, ann] }], undefined, true],
    ["leaves its rules and a member to a new one", [{ name: "new", members: [ann, cy] }], "new", true],
    ["leaves its rules to another team", [{ name: "new", members: [cy] }], "new", false],
    ["could be either of two", ["new", "other"].map((name) => ({ name, members: [ann, bob] })), undefined, false],
  ])("and %s", (_, queues, queue, isRename) => {
    expect(queueChanges(before, read(queues, queue))).toEqual(
      isRename ? { renamed: [{ from: "old", to: "new" }], removed: [] } : { renamed: [], removed: ["old"] },
    );
  });

  test("cannot be named in renamed_from while it is still there", () => {
    expect(() => read([{ name: "old" }, { name: "new", renamed_from: "old" }])).toThrow('still a queue "old"');
  });
});

test("a renamed queue keeps its reviews, ladders, channels and members, and a removal says what it will do", async () => {
  const [member, byGroup] = [await userClient("operator"), await userClient("operator")];
  const policyWith = (name) =>
    JSON.stringify({
      queues: [{ name, members: [member.email] }],
      rules: [
        { name: "payments", when: { tool: "pay" }, effect: "review", queue: name },
        { name: "others", effect: "review", on_timeout: "escalate", escalate_to: [name, "managers"] },
      ],
    });
  await applyPolicy(COMMAND_LINE, policyWith("finance"));
  await runtime()
    .db.update(users)
    .set({ groupQueues: ["finance"] })
    .where(eq(users.email, byGroup.email));
  const pay = () => t.agent.create(call("pay", {}));
  const [waiting, approved, rejected, below] = [
    await pay(),
    await pay(),
    await pay(),
    await t.agent.create(call("x", {})),
  ];
  ok(await member.decide(approved, "approve"));
  ok(await member.decide(rejected, "reject"));
  const receiver = await startReceiver();
  await newChannel("webhook", { url: receiver.url }, { name: "Ledger", queues: ["finance"] });

  const { warnings } = await applyPolicy(COMMAND_LINE, policyWith("payments"));
  expect(warnings[0].detail).toMatch(
    /renames the queue finance to payments.* 1 waiting review .*"Ledger".*OIDC_GROUPS/,
  );
  await sweep();
  expect(await member.read(waiting)).toMatchObject({ status: "pending", queue: "payments", escalated: false });
  expect((await byGroup.read(rejected)).queue).toBe("payments");
  expect((await t.agent.read(below)).escalates_to).toBe("payments");
  expect(ok(await t.agent.resume(approved)).action).toBe("run");
  expect(await listChannels(COMMAND_LINE)).toMatchObject([{ queues: ["payments"] }]);
  const fresh = await pay();
  await expect
    .poll(() => receiver.requests.some(({ body }) => body.includes(fresh.id)), { timeout: 30_000 })
    .toBe(true);
  const [row] = ok(await t.auditor.get("/audit?action=policy.applied")).items;
  expect(row.data.renamed).toEqual([{ from: "finance", to: "payments" }]);

  const trial = await dryRunPolicy(COMMAND_LINE, "rules: []");
  expect(trial.warnings[0].detail).toMatch(/removes the queue payments.* 2 waiting reviews .*managers.*"Ledger"/);
});
