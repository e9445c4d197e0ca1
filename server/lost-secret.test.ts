import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newInstall } from "@/test/install";

const COMMANDS = ["start --port 0", "migrate", "agent add sample", "audit key", "backup sample.backup", "doctor"];

async function expectReported(install, text, commands = COMMANDS) {
  for (const { code, stdout, stderr } of await Promise.all(commands.map((words) => install.run(words.split(" ")))))
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(text)]);
}

test("a secret that is missing, empty or unreadable is reported and not replaced, and works again once it is back", async () => {
  const install = await newInstall();
  const before = await install.runJson(["audit", "key"]);
  const [file, copy] = [join(install.dataFolder, "secret"), join(install.folder, "copy")];
  renameSync(file, copy);
  await expectReported(install, `${file} is missing`);
  await expectReported(install, "There is no secret", ["secret rotate"]);
  expect(existsSync(file)).toBe(false);

  writeFileSync(file, "\n");
  await expectReported(install, `${file} is empty`, ["migrate", "doctor"]);
  rmSync(file);
  mkdirSync(file);
  await expectReported(install, `Cannot read ${file}`, ["migrate", "doctor"]);

  rmSync(file, { recursive: true });
  renameSync(copy, file);
  expect(await install.runJson(["audit", "key"])).toEqual(before);
});

test("a command that is run with the wrong data folder makes none", async () => {
  const install = await newInstall();
  await install.runJson(["migrate"]);
  const elsewhere = join(install.folder, "elsewhere");
  const { code, stderr } = await install.run(["migrate"], { env: { HOLDSHORT_DATA_DIR: elsewhere } });
  expect([code, stderr, existsSync(elsewhere)]).toEqual([1, expect.stringContaining("set HOLDSHORT_DATA_DIR"), false]);
});

test("neither the secret nor the password of an embedded database is replaced", async () => {
  const install = await newInstall({ embedded: true });
  await install.runJson(["migrate"]);
  for (const name of ["secret", "postgres-password"]) {
    const file = join(install.dataFolder, name);
    rmSync(file);
    await expectReported(install, `${file} is missing`, ["start --port 0"]);
    expect(existsSync(file)).toBe(false);
  }
});
