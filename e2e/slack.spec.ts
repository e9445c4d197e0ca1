import { expect, expectAccessible, test } from "./support";

test("an admin links a Slack member to a user, and unlinks them", async ({ page, install, server, signInAs }) => {
  const operator = await install.addUser("operator");
  await signInAs("admin");
  await page.goto("/settings/slack");
  await expect(page.getByText(`request_url: ${server.url}/api/v1/slack/interactions`)).toBeVisible();

  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "Link member" }).click();
  await dialog.getByLabel("User's email").fill(operator.email);
  await dialog.getByLabel("Member ID").fill("@sample");
  await dialog.getByLabel("Workspace ID").fill("T0SAMPLE");
  await dialog.getByRole("button", { name: "Link member" }).click();
  await expect(dialog.getByRole("alert")).toContainText("Enter the member ID");
  await dialog.getByLabel("Member ID").fill("U0SAMPLE");
  await dialog.getByRole("button", { name: "Link member" }).click();

  const row = page.getByRole("row", { name: operator.email });
  await expect(row).toContainText("U0SAMPLE");
  await expectAccessible(page);
  await row.getByRole("button", { name: "Unlink" }).click();
  await dialog.getByRole("button", { name: "Unlink member" }).click();
  await expect(page.getByText("Nobody is linked yet")).toBeVisible();

  await page.goto("/audit");
  await expect(page.getByText(`unlinked the Slack member U0SAMPLE from ${operator.email}`)).toBeVisible();
});
