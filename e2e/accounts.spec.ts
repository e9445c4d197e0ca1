import { createInstall, expect, expectAccessible, sceneClient, signIn, test, unique } from "./support";

const PASSWORD = "sample pass phrase";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const field = (page, label) => page.getByLabel(label, { exact: true });
const accountMenu = (page) => page.getByRole("button", { name: /^Account menu/ });
const statusFor = async (server, credential) =>
  (await sceneClient(server.url, credential).send("GET", "/reviews")).status;

async function choose(page, subject, item) {
  await button(page, `Actions for ${subject}`).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** Reads the key, token or link that a dialog shows once, and closes it. */
async function takeSecret(page) {
  const secret = await page.getByRole("dialog").locator("code").textContent();
  await button(page, "Done").click();
  await expect(page.locator("body")).not.toContainText(secret);
  return secret;
}

test("the printed link creates the admin, once", async ({ page, newPage }) => {
  test.slow();
  const install = await createInstall();
  try {
    const server = await install.serve();
    const [link] = /http\S+\/setup\/\w+/.exec(server.log);
    await page.goto(`${server.url}/sign-in`);
    await expect(page.getByText("There is no admin yet")).toBeVisible();
    await expectAccessible(page);

    await page.goto(link);
    await field(page, "Name").fill("Sample admin");
    await field(page, "Email").fill("admin@example.com");
    await field(page, "Password").fill("short");
    await button(page, "Create admin").click();
    await expect(field(page, "Password")).toHaveAccessibleDescription(/Use at least 10 characters/);
    await expect(field(page, "Password")).toBeFocused();
    await expect(field(page, "Email")).toHaveValue("admin@example.com");
    await expectAccessible(page);

    await field(page, "Password").fill(PASSWORD);
    await button(page, "Create admin").click();
    await expect(accountMenu(page)).toContainText("Sample admin");

    const latecomer = await newPage();
    await latecomer.goto(link);
    await expect(latecomer.getByText("Holdshort already has an admin")).toBeVisible();
    expect(server.log).not.toContain(PASSWORD);
    expect(server.log).not.toMatch(/error/i);
    await Promise.all([page.close(), latecomer.close()]);
  } finally {
    await install.remove();
  }
});

test("an invited user joins, gets another role and is disabled", async ({ page, newPage, signInAs }) => {
  test.slow();
  const email = `${unique("invited")}@example.com`;
  await signInAs("admin");
  await page.goto("/settings");
  await button(page, "Invite user").click();
  await field(page, "Email").fill(email);
  await expectAccessible(page);
  await button(page, "Create invitation").click();
  const link = await takeSecret(page);
  await expect(page.getByRole("row", { name: email })).toContainText("Invited");
  await expectAccessible(page);

  // What a mail scanner does.
  for (const method of ["HEAD", "GET"]) expect((await fetch(link, { method })).status).toBe(200);
  const guest = await newPage();
  await guest.goto(link);
  await field(guest, "Name").fill("Sample operator");
  await field(guest, "Password").fill(PASSWORD);
  await button(guest, "Join").click();
  await expect(accountMenu(guest)).toContainText("Sample operator");
  await guest.goto(link);
  await expect(guest.getByText("This link no longer works")).toBeVisible();
  await guest.goto("/settings/users");
  await expect(guest.getByText("Your role does not reach that page")).toBeVisible();

  await choose(page, email, "Change role");
  await page.getByRole("radio", { name: /^Admin/ }).check();
  await button(page, "Change role").click();
  await expect(page.getByRole("row", { name: email })).toContainText("admin");
  await expect(button(page, `Actions for ${email}`)).toBeFocused();
  await guest.goto("/settings/agents");
  await button(guest, "New agent").click();

  await choose(page, email, "Disable");
  await button(page, "Disable user").click();
  await expect(page.getByRole("row", { name: email })).toContainText("Disabled");
  await field(guest, "Name").fill("too-late");
  await button(guest, "Create key").click();
  await expect(guest.getByText("You are signed out")).toBeVisible();
  await guest.reload();
  await expect(guest).toHaveURL(/\/sign-in/);
});

test("after five wrong passwords sign-in waits, until an admin's reset", async ({
  page,
  install,
  newPage,
  signInAs,
}) => {
  const { email, password } = await install.addUser("operator");
  const attempt = async (guess) => {
    await field(page, "Password").fill(guess);
    await Promise.all([
      page.waitForResponse((response) => response.request().method() === "POST"),
      button(page, "Sign in").click(),
    ]);
  };
  await page.goto("/sign-in");
  await field(page, "Email").fill(email);
  for (let guess = 1; guess <= 5; guess++) await attempt(`wrong guess ${guess}`);
  await expect(page.getByText("That email and password do not match")).toBeVisible();
  await attempt(password);
  await expect(page.getByText(/Too many attempts\. Try again in \d+ minutes/)).toBeVisible();

  const { page: admin } = await signInAs("admin", await newPage());
  await admin.goto("/settings/users");
  await choose(admin, email, "Reset password");
  await button(admin, "Reset password").click();
  await page.goto(await takeSecret(admin));
  await field(page, "New password").fill(PASSWORD);
  await button(page, "Set password").click();
  await expect(accountMenu(page)).toBeVisible();
});

test("an agent's key is created, rotated and revoked", async ({ page, server, signInAs }) => {
  const name = unique("agent");
  await signInAs("admin");
  await page.goto("/settings/agents");
  await button(page, "New agent").click();
  await field(page, "Name").fill("two words");
  await button(page, "Create key").click();
  await expect(field(page, "Name")).toHaveAccessibleDescription(/Use 1 to 64 letters/);
  await field(page, "Name").fill(name);
  await button(page, "Create key").click();
  const first = await takeSecret(page);

  await choose(page, name, "Rotate key");
  await page.getByRole("radio", { name: /^In 1 hour/ }).check();
  await button(page, "Rotate key").click();
  const second = await takeSecret(page);
  await expect(page.getByRole("row", { name })).toContainText("Ends in");
  expect([await statusFor(server, first), await statusFor(server, second)]).toEqual([200, 200]);
  await expectAccessible(page);

  await choose(page, name, `Revoke key …${first.slice(-4)}`);
  await button(page, "Revoke key").click();
  await expect(page.getByRole("row", { name })).not.toContainText("Ends in");
  expect([await statusFor(server, first), await statusFor(server, second)]).toEqual([401, 200]);
});

test("a user changes their name and password, and manages a token", async ({ page, server, newPage, signInAs }) => {
  const user = await signInAs("auditor");
  const elsewhere = await newPage();
  await signIn(elsewhere, user);
  await elsewhere.goto("/account");
  await page.goto("/account");

  await field(page, "Name").fill("Sample auditor");
  await button(page, "Save name").click();
  await expect(accountMenu(page)).toContainText("Sample auditor");

  await field(page, "Current password").fill("a wrong guess");
  await field(page, "New password").fill(PASSWORD);
  await button(page, "Change password").click();
  await expect(field(page, "Current password")).toHaveAccessibleDescription("That is not your current password.");
  await field(page, "Current password").fill(user.password);
  await button(page, "Change password").click();
  await expect(field(page, "New password")).toHaveValue("");
  await elsewhere.reload();
  await expect(elsewhere).toHaveURL(/\/sign-in/);

  await button(page, "New token").click();
  await field(page.getByRole("dialog"), "Name").fill("Weekly report");
  await button(page, "Create token").click();
  const token = await takeSecret(page);
  expect(await statusFor(server, token)).toBe(200);
  await expectAccessible(page);
  await button(page, "Revoke Weekly report").click();
  await button(page, "Revoke token").click();
  await expect(page.getByText("You have no tokens")).toBeVisible();
  expect(await statusFor(server, token)).toBe(401);
});
