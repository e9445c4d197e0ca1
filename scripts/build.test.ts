import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { isInstalled } from "./install.js";
import { digestSources } from "./sources.js";

let root;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "holdshort-test-"));
});
afterEach(() => rmSync(root, { recursive: true }));

function write(path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), JSON.stringify(content));
}

test("a build is due when a source changes, and not for tests, docs or data", () => {
  write("lib/a.ts", 1);
  const before = digestSources(root);
  for (const path of ["lib/a.ts", "lib/a.test.ts", "docs/a.md", "data/secret"]) write(path, 1);
  expect(digestSources(root)).toBe(before);

  const digests = ["lib/a.ts", "app/(app)/page.tsx", "package-lock.json"].map((path) => {
    write(path, 2);
    return digestSources(root);
  });
  expect(new Set([before, ...digests]).size).toBe(4);
});

test("an install is due when what is installed differs from the lock file", () => {
  const app = { "node_modules/app": { version: "1.0.0" } };
  const tool = { "node_modules/tool": { version: "1.0.0", dev: true } };
  const otherPlatform = { "node_modules/other": { version: "1.0.0", optional: true } };
  const state = () => [isInstalled(root, { dev: false }), isInstalled(root, { dev: true })];

  write("package-lock.json", { packages: { "": {}, ...app, ...tool, ...otherPlatform } });
  expect(state()).toEqual([false, false]);
  write("node_modules/.package-lock.json", { packages: app });
  expect(state()).toEqual([true, false]);
  write("node_modules/.package-lock.json", { packages: { ...app, ...tool } });
  expect(state()).toEqual([true, true]);
  write("package-lock.json", { packages: { "node_modules/app": { version: "1.0.1" } } });
  expect(state()).toEqual([false, false]);
});
