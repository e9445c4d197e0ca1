// Fills the open runtime's database with sample data, through the product's own API.

import { randomUUID } from "node:crypto";
import { addUser } from "@/lib/accounts/add-user";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { enqueue } from "@/lib/jobs/enqueue";
import { SUMMARY_JOB } from "@/lib/model/queue";
import { addChannel } from "@/lib/notifications/channels/save-channel";
import { notificationFollower } from "@/lib/notifications/delivery/follower";
import { applyPolicy } from "@/lib/policy/apply";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { api } from "@/server/api/app";
import { untilFollowed } from "@/test/followers";
import { PASSWORD } from "../accounts";
import { newAgent, newUser } from "../actors";
import { apiClient, call, callText, ok } from "../client";
import { samples } from "../payloads";

export const SAMPLE_SECRET = "a sample secret, for tests and nothing else";
export const SAMPLE_ADMIN = { email: "admin@example.com", password: PASSWORD };
/** What a careless copy would change: digits, order, COPY's own marks, NUL and half an emoji. */
export const AWKWARD = String.raw`{"id":9007199254740993,"10":10.10,"text":"a\tb\n\\.\n\\N \u0000 \ud83d é"}`;

const POLICY = `# A sample policy.
queues:
  - { name: payments, members: [${SAMPLE_ADMIN.email}] }
rules:
  - { name: reads, when: { tool: read_ledger }, effect: allow }
  - { name: never, when: { tool: drop_ledger }, effect: deny }
  - { name: pairs, when: { tool: wire }, effect: review, approvals: 2 }
`;

const DECISIONS = {
  checkpoint: ["approve"],
  incomplete_task: ["requeue", { context: "Go on." }],
  tool_failure: ["answer", { answer: "Done by hand." }],
  snapshot: ["requeue", { context: "Take it again." }],
  clarification: ["answer", { answer: "The calendar quarter." }],
};

/** Returns the sample credentials, and the reviews as their agent reads them, by a name for each. */
export async function fillInstall() {
  const [{ key }, { token }] = [await newAgent("sample-agent"), await newUser("manager")];
  const [agent, manager] = [key, token].map((each) => apiClient("http://127.0.0.1:3000", each, api.request));
  await addUser(COMMAND_LINE, { ...SAMPLE_ADMIN, role: "admin" });
  await applyPolicy(COMMAND_LINE, POLICY);
  // No worker runs here, so its deliveries stay queued.
  const settings = { url: "https://receiver.invalid/holdshort" };
  await addChannel(COMMAND_LINE, "webhook", { name: "Sample receiver", kinds: ["clarification"], settings });

  const posted = {};
  const post = async (name, payload) => (posted[name] = await agent.create(payload, { "idempotency-key": name }));
  const setBack = (review, column) =>
    runtime().db.$client.unsafe(`update reviews set ${column} = now() - interval '2 hours' where id = $1`, [review.id]);

  for (const [kind, sample] of Object.entries(samples)) {
    for (const state of ["pending", "decided", "unknown", "finished", "rejected", "expired", "withdrawn"]) {
      const name = `${kind}-${state}`;
      const review = await post(name, sample({ task_id: name, session_id: name, risk_level: "high" }));
      if (state === "expired") await setBack(review, "deadline");
      if (state === "withdrawn") ok(await agent.act(review, "withdraw", { reason: "No longer needed." }));
      if (state === "rejected") ok(await manager.decide(review, "reject", { note: "Not this week." }));
      if (!["decided", "unknown", "finished"].includes(state)) continue;
      const [type, rest] = DECISIONS[kind];
      ok(await manager.decide(review, type, { ...rest, confirm: true }));
      if (state === "decided") continue;
      const attempt_id = randomUUID();
      ok(await agent.resume(review, { attempt_id, checksum: review.checksum }));
      if (state === "unknown") await setBack(review, "resumed_at");
      else ok(await agent.act(review, "outcome", { attempt_id, status: "succeeded", result: { rows: 3 } }));
    }
  }
  await post("awkward", callText("pay", AWKWARD));
  await post("allowed", call("read_ledger", { page: 1 }));
  await post("denied", call("drop_ledger", {}));
  await post("masked", call("sign_in", { password: "sample-password" }));
  ok(await manager.edit(await post("edited", call("pay", { amount: 90 })), '{"amount":10.10}'));
  ok(await manager.decide(await post("half-approved", call("wire", { amount: 5 })), "approve"));
  await sweep();
  await untilFollowed(notificationFollower);
  // As if a model were configured.
  await enqueue(runtime().db, [{ name: SUMMARY_JOB, payload: { id: posted.masked.id, version: 1 }, key: "sample" }]);

  const reviews = {};
  for (const [name, review] of Object.entries(posted)) reviews[name] = await agent.read(review);
  return { key, token, reviews };
}
