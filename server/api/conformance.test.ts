import { expect, onTestFinished, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { newAgent, newUser } from "@/test/actors";
import { age } from "@/test/api";
import { apiClient, call, ok } from "@/test/client";
import { withRuntime } from "@/test/database";
import { newInstall } from "@/test/install";
import { goodReply } from "@/test/model-replies";
import { startModelServer } from "@/test/model-server";
import { startReceiver } from "@/test/notifications";
import { checkerFor } from "@/test/openapi";
import { samples, toolFailure } from "@/test/payloads";
import { until } from "@/test/server";

withRuntime();

async function useEveryOperation(agent, manager) {
  for (const sample of Object.values(samples)) await agent.create(sample());
  await agent.send("POST", "/reviews?dry_run=true", call("pay", {}));
  await agent.send("PUT", "/tools", { tools: [{ name: "pay", version: "1", input_schema: { type: "object" } }] });
  await agent.send("POST", "/tools", { tools: [{ name: "pay", version: "1", input_schema: { type: "object" } }] });
  await agent.get("/tools");
  await agent.send("POST", "/tasks", { task_id: "sample-task", status: "succeeded" });
  const create = () => agent.create(call("pay", { amount: 80 }));
  const [run, silent, withdrawn] = [await create(), await create(), await create()];

  await manager.act(run, "summary");
  await manager.act(run, "assign", { assignee: "me" });
  await manager.act(run, "move", { queue: "managers" });
  await manager.act(run, "extend", { deadline: new Date(Date.now() + 7 * 86_400_000).toISOString() });
  await manager.act(run, "comments", { text: "Sample comment" });
  await agent.resume(run);
  await manager.decide(run, "approve");
  await manager.edit(ok(await manager.act(run, "revoke")), '{"amount":70}');
  await agent.resume(run, { attempt_id: "first" });
  await agent.resume(run, { attempt_id: "second" });
  await agent.act(run, "outcome", { attempt_id: "first", status: "succeeded", result: { paid: true } });
  for (const part of ["", "/original", "/payload", "/inspection", "/comments", "/viewers"])
    await manager.get(`/reviews/${run.id}${part}`);

  const failure = await agent.create(toolFailure({ task_id: "sample-halted-task" }));
  await manager.decide(failure, "reject");
  await manager.act(failure, "lift");

  await agent.act(withdrawn, "withdraw", { reason: "Sample reason" });
  await agent.resume(withdrawn);

  await manager.send("POST", "/decisions", {
    type: "approve",
    reviews: [silent, run].map(({ id }) => ({ id, version: 1 })),
  });
  await agent.resume(silent);
  await age(silent, "2 hours");
  await until(async () => (await agent.read(silent)).outcome, "the unknown outcome");
  await manager.act(silent, "settle", { status: "failed" });

  const session = { agent: run.agent, session_id: "sample-run" };
  const granting = await agent.create(call("pay", { amount: 5 }, { session_id: session.session_id }));
  const { granted } = ok(await manager.decide(granting, "approve", { grant: { for: "1m", calls: 1 } })).decision;
  await agent.create(call("pay", { amount: 5 }, { session_id: session.session_id }));
  await manager.get("/grants?status=all");
  await manager.send("POST", `/grants/${granted.id}/revoke`);
  for (const verb of ["stop", "start"]) await manager.send("POST", `/sessions/${verb}`, session);

  await agent.get("/events?wait=5");
  for (const path of ["/reviews", "/audit", "/audit/head", "/audit/export?format=csv", "/audit/export?format=jsonl"])
    await manager.get(path);
}

async function useEveryAdminOperation(admin, name) {
  const receiver = await startReceiver(400);
  const { text: policy, headers } = await admin.get("/policy", { headers: { accept: "application/yaml" } });
  await admin.send("PUT", "/policy?dry_run=true", "rules: [{ name: all, effect: allow }]");
  await admin.send("PUT", "/policy", `${policy}\n`, { headers: { "if-match": headers.get("etag") } });
  await admin.send("POST", "/agents", { name: "sample-agent" });
  await admin.send("POST", "/agents/sample-agent/keys", { grace_hours: 1 });
  const [key] = ok(await admin.get("/agents")).items.find((each) => each.name === "sample-agent").keys;
  await admin.send("DELETE", `/agents/sample-agent/keys/${key.id}`);
  await admin.send("PATCH", `/agents/${name}/tools/pay`, { risk: "low" });

  const email = "invited@example.com";
  await admin.send("POST", "/users", { email, role: "operator" });
  await admin.send("PATCH", `/users/${email}`, { role: "auditor" });
  for (const verb of ["reset", "unlink"]) await admin.send("POST", `/users/${email}/${verb}`);
  await admin.send("DELETE", `/users/${email}/passkeys`);
  await admin.send("POST", "/slack-members", { email, workspace_id: "T0SAMPLE", member_id: "U0SAMPLE" });
  await admin.get("/slack-members");
  await admin.send("DELETE", "/slack-members/T0SAMPLE/U0SAMPLE");

  const { id } = (
    await admin.send("POST", "/channels", { type: "webhook", name: "Sample", settings: { url: receiver.url } })
  ).json;
  await admin.send("PATCH", `/channels/${id}`, { name: "Sample receiver" });
  for (const verb of ["rotate-secret", "test"]) await admin.send("POST", `/channels/${id}/${verb}`);
  await admin.send("POST", `/agents/${name}/reviews`, call("pay", {}));
  const failed = await until(async () => ok(await admin.get("/deliveries")).items.find((each) => each.can_retry));
  await admin.send("POST", `/deliveries/${failed.id}/retry`);
  const reads = ["/policy", "/policy/versions", `/agents/${name}/tools`, "/users", "/channels", "/channel-types"];
  for (const path of [...reads, "/insights", "/audit/verification", "/passkey-requirement"]) await admin.get(path);
  await admin.send("DELETE", `/channels/${id}`);

  await admin.send("PATCH", "/insights/thresholds", { answers: 40 });
  await admin.send("PUT", "/passkey-requirement", { required: true });
  await admin.send("POST", "/model/test");
  await admin.send("POST", "/erasures", { match: "Sample comment" });
}

test("every operation of a running server succeeds, and refuses, as its own OpenAPI document says", async () => {
  const model = await startModelServer(goodReply);
  onTestFinished(model.close);
  const { databaseUrl, secret } = runtime();
  const env = { DATABASE_URL: databaseUrl, HOLDSHORT_SECRET: secret, HOLDSHORT_MAX_SCHEMA_MS: "10000", ...model.env() };
  await applyPolicy(COMMAND_LINE, "rules: [{ name: all, effect: review, grants: { for: 1h, calls: 5 } }]");
  const install = await newInstall({ embedded: true, env });
  const { url } = await install.serve();

  const document = await (await fetch(`${url}/api/v1/openapi.json`)).json();
  const check = checkerFor(document);
  const succeeded = new Set();
  async function transport(address, init) {
    const response = await fetch(address, init);
    const operation = await check(init.method, new URL(address).pathname, response.clone());
    if (response.ok) succeeded.add(operation);
    return response;
  }
  const agent = await newAgent();
  const credentials = [agent.key, (await newUser("manager")).token, (await newUser("admin")).token, "unknown"];
  const clients = credentials.map((credential) => apiClient(url, credential, transport));
  await useEveryOperation(...clients);
  await useEveryAdminOperation(clients[2], agent.name);

  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => ({ path, method: method.toUpperCase(), operationId })),
  );
  expect([...succeeded].sort()).toEqual(operations.map(({ operationId }) => operationId).sort());

  for (const { path, method } of operations)
    for (const client of clients)
      for (const [part, body] of method === "GET"
        ? [[crypto.randomUUID()], ["%00"]]
        : [
            [crypto.randomUUID(), "{"],
            [crypto.randomUUID(), "{}"],
            ["%00", "{}"],
          ]) {
        const { status } = await client.send(method, `${path.replace(/{\w+}/g, part)}?limit=0`, body);
        expect(status, `${method} ${path}`).toBeLessThan(500);
      }
}, 180_000);
