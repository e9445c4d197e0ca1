import { call } from "../test/client";
import { test as base, expect, expectAccessible, ownInstall, signIn, submitSignIn } from "./support";
import { plugInAuthenticator } from "./support/authenticator";
import { openReview } from "./support/review-page";

// These change a whole install. Browsers make passkeys for a host name, and never for an IP address.
const test = base.extend({
  install: ownInstall(),
  baseURL: ({ server }, use) => use(server.url.replace("127.0.0.1", "localhost")),
});

const button = (page, name) => page.getByRole("button", { name, exact: true });

async function enter(page, install, role) {
  const user = await install.addUser(role);
  await signIn(page, user);
  return user;
}

async function addPasskey(page, name) {
  // The account page has a Name of its own, which is there before the dialog is.
  const form = page.locator("form", { has: button(page, "Add passkey") });
  await form.getByLabel("Name", { exact: true }).fill(name);
  await button(page, "Add passkey").click();
}

test("a passkey confirms a wire transfer, signs in once it is required, and can be replaced", async ({
  page,
  newPage,
  install,
  agent,
}) => {
  test.slow();
  const policy = "rules: [{ name: wires, when: { tool: wire }, effect: review, confirm_with: passkey }]";
  await install.runJson(["policy", "apply", "-"], { input: policy });
  await expect.poll(async () => (await agent.create(call("wire", {}))).confirm_with).toBe("passkey");
  const review = await agent.create(call("wire", { amount: 25_000 }));
  const device = await plugInAuthenticator(page);
  const operator = await enter(page, install, "operator");

  await test.step("without a passkey, or without its PIN, nothing is approved", async () => {
    const { bar, press } = await openReview(page, review);
    await press("Approve", "Continue", "Approve and run with a passkey");
    await expect(bar.getByRole("alert")).toContainText("you have none");
    await press("Back", "Cancel");
    await page.goto("/account");
    await button(page, "New passkey").click();
    await addPasskey(page, "Sample laptop");
    await expect(page.getByRole("table", { name: "Passkeys" })).toContainText("Sample laptop");
    await expectAccessible(page);

    await device.verifies(false);
    await openReview(page, review);
    await press("Approve", "Continue", "Approve and run with a passkey");
    await expect(bar.getByRole("alert")).toContainText("The passkey was not used");
    expect((await agent.read(review)).status).toBe("pending");
    await device.verifies(true);
    await press("Approve and run with a passkey");
    await expect(bar).toContainText("Approved");
    expect((await agent.resume(review)).json.action).toBe("run");
  });

  // Requiring passkeys signs the operator out, and an open page would then leave for the sign-in form by itself.
  await page.goto("about:blank");
  const adminPage = await newPage();
  await plugInAuthenticator(adminPage);
  await test.step("an admin who requires passkeys has to add their own", async () => {
    await enter(adminPage, install, "admin");
    await adminPage.goto("/settings/users");
    await button(adminPage, "Require passkeys").click();
    await adminPage.getByRole("dialog").getByRole("button", { name: "Require passkeys" }).click();
    await expect(adminPage.getByRole("heading", { name: "Add a passkey" })).toBeVisible();
    await expectAccessible(adminPage);
    expect((await adminPage.request.get("/api/ui/queue")).status()).toBe(401);
    await addPasskey(adminPage, "Sample phone");
    await expect(adminPage.getByText("must sign in with a passkey")).toBeVisible();
  });

  await test.step("a password no longer signs in, and the passkey does", async () => {
    await page.context().clearCookies();
    await page.goto("/account");
    await submitSignIn(page, operator);
    await expect(page.getByText("A password is not enough here")).toBeVisible();
    await button(page, "Use a passkey").click();
    await expect(page.getByRole("heading", { name: "Account" })).toBeVisible();
  });

  await test.step("after a loss, the admin removes it and the password leads to a new one", async () => {
    await device.wipe();
    await adminPage.getByRole("row", { name: operator.email }).getByRole("button").click();
    await adminPage.getByRole("menuitem", { name: "Remove passkeys" }).click();
    await button(adminPage, "Remove passkeys").click();
    await expect(adminPage.getByRole("dialog")).toHaveCount(0);
    await page.reload();
    await submitSignIn(page, operator);
    await expect(page.getByRole("heading", { name: "Add a passkey" })).toBeVisible();
    await addPasskey(page, "Sample replacement");
    await expect(page.getByRole("table", { name: "Passkeys" })).toContainText("Sample replacement");
  });

  await adminPage.goto(`/audit?review=${review.number}&action=review.approved`);
  await adminPage.getByText("approved the call").click();
  await expect(adminPage.getByText("Sample laptop")).toBeVisible();
  await adminPage.goto("/settings/users");
  await button(adminPage, "Stop requiring").click();
  await adminPage.getByRole("dialog").getByRole("button", { name: "Stop requiring" }).click();
  await expect(adminPage.getByText("A password alone signs people in.", { exact: true })).toBeVisible();
});

test("an admin makes a lead in the form, who reads their queue's history, and erases a customer", async ({
  page,
  newPage,
  install,
  agent,
  apiAs,
  browserErrors,
}) => {
  test.slow();
  browserErrors.allow(/410/);
  const [lead, manager] = [await install.addUser("operator"), await apiAs("manager")];
  const policy = `queues: [{ name: desk, members: [${lead.email}] }]\nrules: [{ name: mail, when: { tool: mail }, effect: review, queue: desk }]`;
  await install.runJson(["policy", "apply", "-"], { input: policy });
  await enter(page, install, "admin");
  await page.goto("/settings/policy");
  await button(page, "Edit the queue desk").click();
  await page.getByRole("checkbox", { name: "Lead" }).check();
  await expectAccessible(page);
  await button(page, "Done").click();
  await page.getByRole("button", { name: /^Dry run/ }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Apply/ })
    .click();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  const to = "sample.customer@example.org";
  const [ended, open] = [
    await agent.create(call("mail", { to })),
    await agent.create(call("mail", { to, again: true })),
  ];
  await agent.create(call("other_team_tool", {}));
  await manager.send("POST", `/reviews/${ended.id}/comments`, { text: `I called ${to}` });
  await manager.decide(ended, "reject", { note: "Not by mail" });

  const leadPage = await newPage();
  await signIn(leadPage, lead);
  await leadPage.getByRole("link", { name: "Insights" }).click();
  await expect(leadPage.getByText("For the queues that you lead: desk.")).toBeVisible();
  await expect(leadPage.getByRole("main")).toContainText(manager.email);
  await leadPage.getByRole("link", { name: "Audit" }).click();
  await expect(leadPage.getByRole("main")).toContainText(to);
  await expect(leadPage.getByRole("main")).not.toContainText("other_team_tool");
  await expect(button(leadPage, "Verify")).toHaveCount(0);

  await page.goto("/settings/erasure");
  await page.getByLabel("Text").fill(to);
  await button(page, "Find").click();
  await expect(page.getByRole("table", { name: "To be purged" })).toContainText(`#${ended.number}`);
  await expect(page.getByRole("table", { name: /^Open/ })).toContainText(`#${open.number}`);
  await expectAccessible(page);
  // What is erased is what was shown, whatever has been typed since.
  await page.getByLabel("Text").fill("mail");
  await button(page, "Erase").click();
  await expect(page.getByRole("dialog")).toContainText(to);
  await button(page, "Erase for good").click();
  await expect(page.getByText("This purged 1 review.")).toBeVisible();
  await page.goto(`/reviews/${ended.id}`);
  await expect(page.getByText("The comment has been erased.")).toBeVisible();
  await leadPage.goto(`/audit/reviews/${ended.id}`);
  await expect(leadPage.getByRole("main")).toContainText("has been erased");
  await expect(leadPage.getByRole("main")).not.toContainText(/sample\.customer|Not by mail/);
});
