import { expect, test } from "./support";
import { callWith, openReview } from "./support/review-page";

test.beforeEach(({ signInAs }) => signInAs("operator"));

test("the page shows all that a call does, and counts only the masks that it has", async ({ page, agent }) => {
  const sql = "UPDATE users SET password=0-- WHERE id = 7";
  const args = { sql, authorization: { amount: 90000 }, password: "sample-password" };
  const { call } = await openReview(page, await agent.create(callWith(JSON.stringify(args))));
  await expect(call).toContainText(sql);
  await expect(call).toContainText("90000");
  await expect(call).toContainText("1 value masked");
  expect(await page.content()).not.toContain("sample-password");
});
