import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { importFaults } from "./import-order.js";

function faultsIn(files) {
  const root = mkdtempSync(join(tmpdir(), "holdshort-imports-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return importFaults(root, ["lib/low", "lib/low/inner", "lib/high"], { "lib/low": ["entry"] });
}

test.each([
  'import { a } from "@/lib/high/a";',
  'import type { A } from "@/lib/high/a";',
  'export type { A } from "../high/a";',
  'export * from "@/lib/high/a";',
  'const view = <p>{import("@/lib/high/a")}</p>;',
])("an upward import is a fault: %s", (text) => {
  expect(faultsIn({ "lib/low/a.tsx": text })).toEqual(["lib/low/a.tsx imports lib/high/a, which is above it."]);
});

test("a private file can be imported only within its own part, and by tests", () => {
  const text = 'import "@/lib/low/entry"; import "@/lib/low/own"; import "zod";';
  expect(faultsIn({ "lib/low/inner/a.ts": text, "lib/high/a.ts": text, "lib/high/a.test.ts": text })).toEqual([
    "lib/high/a.ts imports lib/low/own, which is private.",
  ]);
});

test("a new folder has to be given its place", () => {
  expect(faultsIn({ "lib/new/a.ts": "", "lib/high/a.ts": 'import "@/test/helper";' })).toEqual([
    "lib/high/a.ts imports test/helper, which is in no listed folder.",
    "lib/new/a.ts is in no listed folder.",
  ]);
});
