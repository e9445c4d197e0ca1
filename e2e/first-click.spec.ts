import { expect, test } from "./support";
import { addLatency, holdRequests } from "./support/latency";
import { partsOf, refund } from "./support/review-page";

/** Opens a page and does `act` on it before any of its scripts have arrived. */
async function beforeScripts(page, path, act) {
  const release = await holdRequests(page, (request) => request.resourceType() === "script");
  await page.goto(path, { waitUntil: "commit" });
  await act();
  release();
}

test("a click made before the scripts arrive takes effect, once", async ({ page, signInAs, agent }) => {
  await agent.registerTools([{ name: "pay", input_schema: { required: ["amount"] } }]);
  await signInAs("admin");
  await addLatency(page);
  const button = (name) => page.getByRole("button", { name });

  await beforeScripts(page, "/settings/slack", () => button("Link member").click());
  await expect(page.getByRole("dialog", { name: "Link a Slack member" })).toBeVisible();

  await beforeScripts(page, `/settings/tools?agent=${agent.name}`, () => button("Schema of pay").dblclick());
  await expect(button("Schema of pay")).toHaveAttribute("aria-expanded", "true");

  await beforeScripts(page, "/settings/agents", () => button(`Actions for ${agent.name}`).click());
  await expect(page.getByRole("menuitem", { name: "Rotate key" })).toBeVisible();

  await beforeScripts(page, "/account", () => button("Account menu").click());
  await expect(page.getByRole("menuitem", { name: "Sign out" })).toBeVisible();
});

test("what is ticked or typed before the scripts arrive counts", async ({ page, install, agent }) => {
  const review = await agent.create(refund());
  const { email, password } = await install.addUser("manager");
  await addLatency(page);

  await beforeScripts(page, "/sign-in", async () => {
    await page.getByLabel("Email").fill(email);
    await page.getByLabel("Password", { exact: true }).fill(password);
    await page.keyboard.press("Enter");
  });
  await page.waitForURL("/");

  const tick = page.getByRole("list", { name: "Reviews" }).getByRole("checkbox").first();
  await beforeScripts(page, "/", () => tick.check());
  await expect(page.getByRole("region", { name: "Selected reviews" })).toContainText("1 selected");
  await expect(tick).toBeChecked();

  await beforeScripts(page, "/", () => page.getByLabel("Search the queue").fill(`#${review.number}`));
  await page.waitForURL((url) => url.search.includes(String(review.number)));
  await expect(partsOf(page).rows).toHaveCount(1);
});
