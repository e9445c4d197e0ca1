import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { apiClient, call, ok } from "@/test/client";
import { newInstall } from "@/test/install";
import { until } from "@/test/server";

const refused = (words) => ({ code: 1, stdout: "", stderr: expect.stringContaining(words) });

test("a running install moves from the embedded database to an external one, and back over its own data", async () => {
  const [embedded, external] = [await newInstall({ embedded: true }), await newInstall({ embedded: false })];
  const [first, second] = ["first", "second"].map((name) => join(embedded.folder, `${name}.backup`));
  expect(await embedded.run(["backup", first])).toMatchObject(refused("There is no install"));

  const server = await embedded.serve();
  const agent = apiClient(server.url, (await embedded.addAgent()).key);
  const applyPolicy = (install, effect) =>
    install.runJson(["policy", "apply", "-"], {
      input: `rules: [{ name: one, when: { tool: pay }, effect: ${effect} }]`,
    });
  await applyPolicy(embedded, "allow");
  const review = await agent.create(call("pay", { amount: 5 }));
  expect(await embedded.run(["backup", first])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("is not in the backup"),
  });
  expect(ok(await agent.resume(review)).action).toBe("run");

  expect(await external.run(["restore", first])).toMatchObject(refused("needs its secret"));
  const wrong = { HOLDSHORT_SECRET: "not the secret that the backup was made with" };
  expect(await external.run(["restore", first], { env: wrong })).toMatchObject(refused("another secret"));
  expect(existsSync(external.dataFolder)).toBe(false);
  // A first start has tied the new database to a secret of its own, which is no obstacle.
  await external.runJson(["migrate"], { env: wrong });
  mkdirSync(external.dataFolder);
  copyFileSync(join(embedded.dataFolder, "secret"), join(external.dataFolder, "secret"));
  expect(await external.runJson(["restore", first])).toMatchObject({ replaced: false, decided: 1, pending: 0 });

  // Both installs now have a version 2 of the policy, and the server has compiled its own.
  await Promise.all([applyPolicy(external, "deny"), applyPolicy(embedded, "review")]);
  await external.runJson(["backup", second]);
  await until(async () => (await agent.create(call("pay", {}))).status === "pending");
  expect(await embedded.run(["restore", second])).toMatchObject(refused("--replace"));
  expect(await embedded.runJson(["restore", second, "--replace"])).toMatchObject({ replaced: true, pending: 1 });

  expect((await agent.resume(review)).json.review).toMatchObject({
    status: "pending",
    reopening: { reason: "restored" },
  });
  const denied = await until(async () => {
    const next = await agent.create(call("pay", {}));
    return next.status === "rejected" && next;
  });
  await until(async () => ok(await agent.get("/events")).items.some(({ data }) => data.review.id === denied.id));
  expect(await embedded.runJson(["audit", "verify"])).toMatchObject({ ok: true });
}, 180_000);
