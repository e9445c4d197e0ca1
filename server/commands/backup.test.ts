import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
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

test("a backup goes through a pipe into another install, encrypted, and one that is cut off changes nothing", async () => {
  const env = { HOLDSHORT_SECRET: "a sample secret that both of the installs have" };
  const [from, to] = [await newInstall({ embedded: false, env }), await newInstall({ embedded: false, env })];
  const { name } = await from.addAgent();
  const command = (install, args, input) =>
    spawnSync(process.execPath, [resolve("bin/holdshort.js"), ...args], {
      input,
      cwd: install.folder,
      env: install.settings,
    });
  const made = command(from, ["backup", "-"]);
  expect([made.status, made.stdout.toString("latin1", 0, 21)]).toEqual([0, "age-encryption.org/v1"]);
  expect(String(made.stderr)).toContain("Wrote standard output");
  expect(String(gunzipSync(command(from, ["backup", "-", "--no-encrypt"]).stdout))).toContain(name);

  expect(String(command(to, ["restore", "-"], made.stdout.subarray(0, -9)).stderr)).toContain("damaged or cut off");
  expect(await to.runJson(["agent", "list"])).toEqual({ items: [] });
  expect(command(to, ["restore", "-"], made.stdout).status).toBe(0);
  expect((await to.runJson(["agent", "list"])).items).toMatchObject([{ name }]);
}, 120_000);
