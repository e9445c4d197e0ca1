import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { apiClient, ok } from "@/test/client";
import { newInstall } from "@/test/install";
import { checkpoint } from "@/test/payloads";
import { until } from "@/test/server";

const [OLD, NEW] = ["the old sample secret, long enough", "the new sample secret, long enough"];

test("replicas that restart one at a time keep a pending review and the chain, and the old secret can go", async () => {
  const install = await newInstall({ env: { HOLDSHORT_SECRET: OLD } });
  const both = { env: { HOLDSHORT_SECRET: NEW, HOLDSHORT_PREVIOUS_SECRET: OLD } };
  const onlyNew = { env: { HOLDSHORT_SECRET: NEW } };
  const { key } = await install.addAgent();
  const [before, during] = await Promise.all([install.serve(), install.serve(both)]);
  const agentAt = ({ url }) => apiClient(url, key);
  const review = await agentAt(before).create(checkpoint());
  const tokenAt = async (server) => ok(await agentAt(server).get(`/reviews/${review.id}`)).resume_token;
  expect(await tokenAt(during)).toBe(review.resume_token);
  const kept = await install.runJson(["audit", "head"]);
  writeFileSync(join(install.folder, "head.json"), JSON.stringify(kept));

  const { public_key } = await install.runJson(["secret", "rotate"], both);
  await until(() => before.log.includes("now tied to another secret"));
  await agentAt(during).create(checkpoint());
  expect(await tokenAt(during)).toBe(review.resume_token);
  await Promise.all([before.stop(), during.stop()]);
  expect(during.log).not.toContain('"level":"error"');

  const verify = ["audit", "verify", "--head", "head.json"];
  const [withOld, verdict, { stdout: input }] = await Promise.all([
    install.run(["migrate"]),
    install.runJson(verify, onlyNew),
    install.run(["audit", "export"], onlyNew),
  ]);
  expect(withOld).toMatchObject({ code: 1, stderr: expect.stringContaining("another secret") });
  expect(verdict).toMatchObject({ ok: true, head: { public_key } });

  const env = { HOLDSHORT_SECRET: "", DATABASE_URL: "" };
  const [whole, altered] = await Promise.all(
    [input, input.replace("agent.created", "key.created")].map((input) =>
      install.run([...verify, "--file", "-", "--public-key", kept.public_key], { input, env }),
    ),
  );
  expect(whole).toMatchObject({ code: 0, stdout: expect.stringContaining(public_key) });
  expect(altered).toMatchObject({ code: 1, stdout: expect.stringMatching(/Row \d+ was altered/) });
}, 120_000);

test("a generated secret is replaced under a running server, and a rotation that was cut short is finished", async () => {
  const install = await newInstall();
  const server = await install.serve();
  const [secret, next] = [join(install.dataFolder, "secret"), join(install.dataFolder, "next-secret")];
  const old = readFileSync(secret, "utf8");
  const { public_key } = await install.runJson(["secret", "rotate"]);
  expect(readFileSync(secret, "utf8")).not.toBe(old);

  // As if it had died between the commit and the renaming.
  renameSync(secret, next);
  writeFileSync(secret, old);
  expect(await install.runJson(["secret", "rotate"])).toEqual({ rotated: false, public_key });
  expect(existsSync(next)).toBe(false);

  await apiClient(server.url, (await install.addAgent()).key).create(checkpoint());
  await server.stop();
  expect(server.log).not.toContain('"level":"error"');
  const { ok, head } = await install.runJson(["audit", "verify"]);
  expect([ok, head.public_key]).toEqual([true, public_key]);
});
