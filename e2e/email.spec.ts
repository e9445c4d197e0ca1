import { expect, expectAccessible, test } from "./support";

test("a user chooses what they are emailed about", async ({ page, signInAs }) => {
  await signInAs("operator");
  await page.goto("/account");
  const [reviews, reminders, escalations] = ["New reviews", "Reminders before a deadline", "Escalations"].map((label) =>
    page.getByLabel(label),
  );
  await expect(reviews).toHaveValue("medium");
  await expectAccessible(page);
  await reviews.selectOption("None");
  await reminders.uncheck();
  await page.getByRole("button", { name: "Save notifications" }).click();
  await expect(page.getByText("Notifications saved")).toBeVisible();

  await page.reload();
  await expect(reviews).toHaveValue("");
  await expect(reminders).not.toBeChecked();
  await expect(escalations).toBeChecked();
});
