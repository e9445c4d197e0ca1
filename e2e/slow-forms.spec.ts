import { expect, test, unique } from "./support";
import { addLatency, holdRequests } from "./support/latency";
import { openReview, refund } from "./support/review-page";

test("a form is sent once however often it is pressed, and a refusal keeps the text and the focus", async ({
  page,
  install,
}) => {
  const { email, password } = await install.addUser("admin");
  await page.goto("/sign-in");
  await addLatency(page);
  let sent = 0;
  page.on("request", (request) => request.method() === "POST" && sent++);

  const field = page.getByLabel("Password", { exact: true });
  await page.getByLabel("Email").fill(email);
  await field.fill("not the password");
  await field.press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toBeVisible();
  await expect(page.getByLabel("Email")).toHaveValue(email);
  await expect(field).toBeFocused();
  await field.fill(password);
  await page.getByRole("button", { name: "Sign in" }).dblclick();
  await page.waitForURL("/");
  expect(sent).toBe(2);

  await page.goto("/settings/agents");
  await page.getByRole("button", { name: "New agent" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill(unique("agent"));
  for (const key of ["Enter", "Enter", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("dialog")).toContainText("hs_agent_");
  expect(sent).toBe(3);
});

test("a read that is refused after a sign-out leaves the sign-in form alone", async ({
  page,
  signInAs,
  agent,
  browserErrors,
}) => {
  browserErrors.allow(/401/);
  const review = await agent.create(refund());
  await signInAs("operator");
  await openReview(page, review);
  await addLatency(page);
  const isRead = (request) => request.url().includes("/api/ui/queue");
  const release = await holdRequests(page, isRead);
  const read = await page.waitForRequest(isRead);

  await page.getByRole("button", { name: "Account menu" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.getByLabel("Email").fill("next@example.com");
  release();
  expect((await read.response()).status()).toBe(401);
  await page.getByLabel("Password", { exact: true }).fill("not the password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toBeVisible();
  await expect(page).toHaveURL("/sign-in");
});
