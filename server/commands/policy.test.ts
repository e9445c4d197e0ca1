import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newInstall } from "@/test/install";

const SOURCE = `# Kept in git.
rules:
  - name: look-ups
    when: { tool: get_* }
    effect: allow
`;

test("a policy is exported as it was applied, and a faulty one changes nothing", async () => {
  const install = await newInstall();
  const apply = (text) => {
    writeFileSync(join(install.folder, "policy.yaml"), text);
    return install.run(["policy", "apply", "policy.yaml"]);
  };

  expect(await apply(SOURCE)).toMatchObject({ code: 0, stdout: "Version 1 of the policy is in force.\n" });
  expect(await apply(SOURCE.replace("allow", "permit"))).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("line 5, rules[0].effect: Expected one of"),
  });
  const covered = `${SOURCE}  - { name: no secrets, when: { tool: get_secret }, effect: deny }\n`;
  expect((await install.run(["policy", "apply", "--dry-run", "-"], { input: covered })).stdout).toMatch(
    /^Nothing was applied.*\n {2}add the rule "no secrets"\n.*\nWarning: line 6, rules\[1\]: The earlier rule "look-ups" covers/,
  );
  const { stdout } = await install.run(["policy", "export"]);
  expect(stdout).toBe(SOURCE);
  expect(await install.runJson(["policy", "apply", "-"], { input: stdout })).toMatchObject({
    version: 1,
    changed: false,
  });

  const document = await install.runJson(["policy", "export"]);
  expect(await apply(JSON.stringify(document))).toMatchObject({ code: 0 });
  expect(await install.runJson(["policy", "export"])).toEqual(document);
});
