// The product as a user gets it: packed, installed outside the checkout, and run from a folder that it cannot write to.
import { chownSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { apiClient, call, ok } from "../client";
import { createInstall, until } from "../server";
import { signIn } from "../sign-in";
import { installPacked, removePacked } from "./install";

const ROOT = process.getuid() === 0;
/** Root can write anywhere. */
const ORDINARY = ROOT ? { uid: 65534, gid: 65534 } : {};

// HOLDSHORT_INSTALLED names a copy that npm has installed, as from a git URL, to check instead.
const given = process.env.HOLDSHORT_INSTALLED;
const installed = given ?? mkdtempSync(join(tmpdir(), "holdshort-package-"));
const readJson = (path) => JSON.parse(readFileSync(join(installed, path), "utf8"));
const asUser = { ...ORDINARY, bin: join(installed, "bin/holdshort.js") };

if (!given) {
  beforeAll(() => installPacked(installed));
  afterAll(() => removePacked(installed));
}

async function newInstall() {
  const install = await createInstall({ embedded: true });
  onTestFinished(install.remove);
  if (ROOT) chownSync(install.folder, ORDINARY.uid, ORDINARY.gid);
  return install;
}

test("it declares what the launcher imports, and leaves out what only the build needs", () => {
  const code = readdirSync(join(installed, "dist")).map((file) => readFileSync(join(installed, "dist", file), "utf8"));
  const imports = code.join("\n").matchAll(/(?:^(?:import .*|\} )from |\bimport\()"((?:@[\w-]+\/)?\w[\w.-]*)["/]/gm);
  const names = [...new Set(Array.from(imports, ([, name]) => name))].filter((name) => !isBuiltin(name));
  expect(names).toContain("next");
  expect(Object.keys(readJson("package.json").dependencies)).toEqual(expect.arrayContaining(names));
  const { resolve } = createRequire(asUser.bin);
  for (const name of ["typescript", "radix-ui", "lucide-react"]) expect(() => resolve(name), name).toThrow();
});

test("start serves every page with its files, and takes a review from post to resume", async () => {
  const install = await newInstall();
  const server = await install.serve(asUser);
  const [email, password] = ["admin@example.com", "sample-password-1042"];
  await install.runJson(["user", "add", email, "--role", "admin", "--password-stdin"], { ...asUser, input: password });
  const [{ key }, { token }] = await Promise.all([
    install.runJson(["agent", "add", "billing-bot"], asUser),
    install.runJson(["token", "add", email], asUser),
  ]);
  const agent = apiClient(server.url, key);
  const review = await agent.create(call("issue_refund", { order: 1042 }));

  const browse = await signIn(server.url, { email, password });
  const pages = Object.entries(readJson(".next/app-path-routes-manifest.json"))
    .filter(([source, path]) => source.startsWith("/(app)/") && source.endsWith("/page") && !/\[(?!id)/.test(path))
    .map(([, path]) => path.replace("[id]", review.id));
  expect(pages).toContain("/settings/policy");
  const files = new Set();
  for (const path of pages) {
    const reply = await browse(path);
    const html = await reply.text();
    expect([path, reply.status, html.includes(email)]).toEqual([path, 200, true]);
    for (const [, file] of html.matchAll(/"(\/_next\/static\/[^"\\]+)"/g)) files.add(file);
  }
  expect(files.size).toBeGreaterThan(0);
  for (const file of files) expect((await browse(file, { method: "HEAD" })).status, file).toBe(200);

  ok(await apiClient(server.url, token).decide(review, "approve"));
  expect(ok(await agent.resume(review))).toMatchObject({ action: "run" });
  expect(await server.stop()).toMatchObject({ code: 0, stderr: "" });
  expect(server.log).not.toContain('"level":"error"');
});

test("demo fills a queue that its admin can read", async () => {
  const server = await (await newInstall()).serve({ ...asUser, command: "demo" });
  const [, email, password] = /(admin@\S+) +(\S+)/.exec(server.log);
  const browse = await signIn(server.url, { email, password });
  expect((await browse("/")).status).toBe(200);
  await until(async () => (await (await browse("/api/ui/queue")).text()).includes("refund"), "a sample review");
  expect(await server.stop()).toMatchObject({ code: 0, stderr: "" });
});
