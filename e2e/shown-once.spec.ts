import { once } from "node:events";
import { createServer } from "node:http";
import { expect, expectAccessible, test, unique } from "./support";
import { addLatency, holdRequests } from "./support/latency";

const isAction = (request) => request.method() === "POST";
const button = (page, name) => page.getByRole("button", { name, exact: true });
/** Runs in the page. `InputListener` cancels this event wherever React is listening. */
const isHeard = (element) => !element.dispatchEvent(new Event("touchcancel", { bubbles: true, cancelable: true }));

async function choose(page, subject, action) {
  await button(page, `Actions for ${subject}`).click();
  await page.getByRole("menuitem", { name: action }).click();
}

/** Confirms the open dialog, tries every way out of it before and after the answer, and returns the secret. */
async function confirmAndTryToClose(page, confirm) {
  const dialog = page.getByRole("dialog");
  const release = await holdRequests(page, isAction);
  await button(dialog, confirm).click();
  await expect(button(dialog, "Cancel")).toBeDisabled();
  await expect(button(dialog, "Close")).toBeDisabled();
  await expect(dialog.locator("input:enabled")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await page.mouse.click(5, 5);
  await expect(button(dialog, confirm)).toBeVisible();
  release();

  const secret = await dialog.locator("code").textContent();
  await page.keyboard.press("Escape");
  await page.mouse.click(5, 5);
  await expect(dialog.getByRole("button")).toHaveText(["", "Done"]);
  await button(dialog, "Done").click();
  await expect(dialog).toBeHidden();
  return secret;
}

test("nothing but Done closes a dialog that makes a secret", async ({ page, install, signInAs, agent }) => {
  test.slow();
  const operator = await install.addUser("operator");
  await signInAs("admin");
  await addLatency(page);
  const field = (name) => page.getByRole("dialog").getByLabel(name, { exact: true });

  await page.goto("/settings/agents");
  await choose(page, agent.name, "Rotate key");
  expect(await confirmAndTryToClose(page, "Rotate key")).toMatch(/^hs_agent_/);
  await expect(button(page, `Actions for ${agent.name}`)).toBeFocused();

  await page.goto("/account");
  await button(page, "New token").click();
  await field("Name").fill("Sample");
  expect(await confirmAndTryToClose(page, "Create token")).toMatch(/^hs_/);

  await page.goto("/settings/users");
  await choose(page, operator.email, "Reset password");
  expect(await confirmAndTryToClose(page, "Reset password")).toContain("/reset/");
  await button(page, "Invite user").click();
  await field("Email").fill(`${unique("invited")}@example.com`);
  expect(await confirmAndTryToClose(page, "Create invitation")).toContain("/invitation/");

  const receiver = createServer((_, response) => response.end()).unref();
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const channel = unique("Hook");
  await page.goto("/settings/channels");
  await button(page, "New channel").click();
  await page.getByRole("button", { name: /^Webhook/ }).click();
  await field("Name").fill(channel);
  await field("URL").fill(`http://127.0.0.1:${receiver.address().port}/hook`);
  await field("Belongs to").selectOption(agent.name);
  const first = await confirmAndTryToClose(page, "Create channel");
  await choose(page, channel, "Replace secret");
  expect(await confirmAndTryToClose(page, "Replace secret")).not.toBe(first);
});

test("a new key is shown after Back, and a reload asks first", async ({ page, request, signInAs, agent }) => {
  await signInAs("admin");
  await page.goto("/settings/users");
  // Before the page's script runs, the link would load another document, and Back would then unload that.
  const tab = page.getByRole("link", { name: "Agents" });
  await expect.poll(() => tab.evaluate(isHeard)).toBe(true);
  await tab.click();
  await addLatency(page);
  await choose(page, agent.name, "Rotate key");
  await page.getByRole("radio", { name: /^Now/ }).check();
  const release = await holdRequests(page, isAction);
  await Promise.all([page.waitForRequest(isAction), button(page, "Rotate key").click()]);
  await page.goBack();
  release();
  await expect(page.getByRole("heading", { name: "Users", includeHidden: true })).toBeVisible();

  const shown = page.getByRole("dialog").locator("code");
  const headers = { authorization: `Bearer ${await shown.textContent()}` };
  expect((await request.get("/api/v1/reviews", { headers })).status()).toBe(200);
  await expectAccessible(page);

  await page.goForward();
  const warning = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await warning).type()).toBe("beforeunload");
  await (await warning).dismiss();
  await expect(shown).toBeVisible();
});
