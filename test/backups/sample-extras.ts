// What a release's backup holds beyond the sample install, so that each sort of stored data is in a fixture.
import { saveReply } from "@/lib/accounts/saved-replies";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { erase } from "@/lib/erasure/erase";
import { applyPolicy } from "@/lib/policy/apply";
import { exportPolicy } from "@/lib/policy/versions";
import { api } from "@/server/api/app";
import { apiClient, call, ok } from "../client";
import { userWithPasskey } from "../passkeys";

const RULES = [
  { name: "budget", when: { tool: "refund" }, effect: "allow", limits: [{ sum: "args.amount", max: 100, per: "1d" }] },
  {
    name: "checks",
    when: { tool: "check" },
    effect: "review",
    grants: { for: "1h", calls: 5 },
    guidance: "Sample guidance.",
  },
  { name: "large", when: { tool: "transfer" }, effect: "review", confirm_with: "passkey" },
];

/** Each of these has a row afterwards. */
const TABLES = ["charges", "grants", "stops", "passkeys", "saved_replies", "queue_members"];

/** Returns how many rows those tables have. */
export async function addExtras({ key, token }) {
  const [agent, manager] = [key, token].map((each) => apiClient("http://127.0.0.1:3000", each, api.request));
  const { user } = await userWithPasskey("operator");
  const { document } = await exportPolicy(COMMAND_LINE);
  const queues = document.queues.map((queue) => ({ ...queue, leads: [user.email] }));
  await applyPolicy(COMMAND_LINE, JSON.stringify({ queues, rules: [...document.rules, ...RULES] }));
  await saveReply(user, { text: "Sample reply." });

  await agent.create(call("refund", { amount: 10.5 }));
  await agent.create(call("transfer", { amount: 5 }, { preview: { title: "Sample preview" } }));
  const granting = await agent.create(call("check", {}, { session_id: "granted" }));
  ok(await manager.decide(granting, "approve", { grant: { for: "1h", calls: 2 } }));
  const { agent: name } = await agent.create(
    call("mail", { to: "sample.customer@example.org" }, { session_id: "stopped" }),
  );
  ok(await manager.send("POST", "/sessions/stop", { agent: name, session_id: "stopped", note: "Sample note." }));
  await erase(COMMAND_LINE, { match: "sample.customer@example.org" });
  return countRows(TABLES);
}

export async function countRows(tables) {
  const count = async (table) => [table, (await runtime().db.$client.unsafe(`select from ${table}`)).length];
  return Object.fromEntries(await Promise.all(tables.map(count)));
}
