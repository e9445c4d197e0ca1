import { expect, test } from "vitest";
import { withHoldshort } from "../holdshort";
import { connect, reach, textOf } from "./connect";

const t = withHoldshort();

test("a server's hints reach the policy, and a destructive tool is of high risk", async () => {
  const rules = [{ name: "reads", when: { condition: "read_only_hint" }, effect: "allow" }];
  await t.install.runJson(["policy", "apply", "-"], { input: JSON.stringify({ rules }) });
  const { client } = await connect(await reach("hinted", "stdio"), t.env);
  expect(textOf(await client.callTool({ name: "look" }))).toBe("Done.");
  const wiping = client.callTool({ name: "wipe" });
  expect(await t.decide("tool=wipe", "reject", { note: "Keep it." })).toMatchObject({ risk: "high" });
  expect(textOf(await wiping)).toContain("Keep it.");
});
