import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { apiClient, ok } from "@/test/client";
import { newInstall } from "@/test/install";
import { until } from "@/test/server";

test("the demo queues all five kinds, its agents resume as they are decided, and it leaves nothing", async () => {
  const install = await newInstall();
  const demo = await install.serve({ command: "demo", env: { TMPDIR: install.folder } });
  expect(demo.log).toMatch(/operator@example\.com +\w{16}\n/);

  const demoFolder = join(
    install.folder,
    readdirSync(install.folder).find((name) => name.startsWith("holdshort-demo-")),
  );
  const env = { HOLDSHORT_DATA_DIR: demoFolder, DATABASE_URL: "" };
  const { token } = await install.runJson(["token", "add", "manager@example.com"], { env });
  const manager = apiClient(demo.url, token);
  const list = async (status) => (await manager.send("GET", `/reviews?status=${status}`)).json.items;

  await until(() => demo.log.match(/ waits: /g)?.length === 8, "the queue");
  const queue = await list("pending");
  expect(queue).toHaveLength(8);
  expect(new Set(queue.map((review) => review.kind)).size).toBe(5);
  expect(queue.flatMap((review) => review.warnings)).toEqual([]);
  expect(queue.find((review) => review.tool_call?.name === "deploy_service").masked_paths).not.toEqual([]);
  expect((await manager.send("GET", "/audit?action=alert.raised")).json.items).toHaveLength(1);

  const deployment = queue.find((review) => review.policy.rule === "production deployments");
  expect(deployment).toMatchObject({ queue: "release", approvals: { needed: 2 } });
  const operator = await install.runJson(["token", "add", "operator@example.com"], { env });
  ok(await apiClient(demo.url, operator.token).decide(deployment, "approve", { confirm: true }));

  for (const review of queue) {
    const type = ["approve", "requeue", "answer"].find((each) => review.allowed_decisions.includes(each));
    ok(
      await manager.decide(review, type, {
        confirm: true,
        context: "Go on.",
        ...(type === "answer" && { answer: "Both." }),
      }),
    );
  }
  await until(
    () => demo.log.match(/ waits: /g).length === 11 && demo.log.match(/ is done: /g).length === 8,
    "next steps",
  );
  expect(await list(`finished&from=${queue.map((review) => review.created_at).sort()[0]}`)).toHaveLength(8);
  expect(demo.log).toContain("pretends to run refund_invoice");

  const reply = (await list("pending")).find((review) => review.tool_call.name === "send_reply");
  ok(await manager.decide(reply, "reject"));
  await until(
    () => demo.log.includes(`#${reply.number} stops`) && demo.log.match(/ waits: /g).length === 12,
    "a new ticket",
  );

  expect(await demo.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });
  expect([existsSync(demoFolder), existsSync(install.dataFolder)]).toEqual([false, false]);
});
