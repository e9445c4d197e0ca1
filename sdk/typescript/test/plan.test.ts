import { expect, test } from "vitest";
import { planResume } from "../src/harness/index";
import { withHoldshort } from "./holdshort";

const t = withHoldshort();

test("a model that copies the masked call of its prompt plans the whole one", async () => {
  const review = await t.client.checkpoint({ name: "sign_in" }, { password: "sample-password", n: 1 });
  await t.decide("tool=sign_in", "approve");
  const approved = await t.client.resume(review);
  expect(approved.prompt).not.toContain("sample-password");

  const copying = (change) => async (prompt) =>
    `{"resume_action":"Go","tool_call":${change(/<approved_call>\n(.*)\n/.exec(prompt)[1])}}`;
  expect((await planResume(approved, copying(String))).tool_call).toEqual(approved.tool_call);
  const another = copying((call) => call.replace('"n":1', '"n":2'));
  await expect(planResume(approved, another)).rejects.toMatchObject({ name: "PlanRefusedError" });
});
