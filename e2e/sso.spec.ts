import { once } from "node:events";
import { createServer, request } from "node:http";
import { startOidcServer } from "../test/oidc-server";
import { checkpoint } from "../test/payloads";
import { SSO_SETTINGS } from "../test/sso";
import { test as base, createInstall, expect, expectAccessible, sceneClient } from "./support";

const POLICY = "queues: [{ name: finance }]\nrules: [{ name: all, effect: review, queue: finance }]";

/** Two replicas with passwords off. The provider's return goes to the one that did not begin the sign-in. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: async ({}, use) => {
    const proxy = createServer((incoming, outgoing) => {
      const { url } = replicas[incoming.url.startsWith("/api/auth/") ? 1 : 0];
      const onward = request(
        url + incoming.url,
        { method: incoming.method, headers: incoming.headers, agent: false },
        (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
      );
      incoming.pipe(onward).on("error", () => outgoing.destroy());
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    const url = `http://127.0.0.1:${proxy.address().port}`;
    const provider = await startOidcServer(`${url}/api/auth/callback/oidc`);
    const own = { HOLDSHORT_URL: url, HOLDSHORT_PASSWORDS: "false", HOLDSHORT_OIDC_NAME: "Sample ID" };
    const install = await createInstall({ env: { ...SSO_SETTINGS, ...provider.settings, ...own } });
    const replicas = await Promise.all([install.serve(), install.serve()]);
    await use({ url, provider, install, replicas });
    proxy.close().closeAllConnections();
    provider.close();
    await install.remove();
  },
  baseURL: ({ site }, use) => use(site.url),
});

const begin = (page) => page.getByRole("button", { name: "Continue with Sample ID" }).click();

async function logIn(page, login) {
  await begin(page);
  await page.getByLabel("Login").fill(login);
  await page.getByRole("button", { name: "Log in" }).click();
}

test("people come in through the provider, with the roles and queues of their groups", async ({
  site: { url, provider, install, replicas },
  page,
  newPage,
  browserErrors,
}) => {
  test.slow();
  const claims = (name, groups) => ({
    name: `Sample ${name}`,
    email: `${name}@example.com`,
    email_verified: true,
    groups,
  });
  provider.people = {
    // As Entra ID describes a person who is in over 200 groups.
    admin: {
      email: "admin@example.com",
      xms_edov: true,
      _claim_names: { groups: "src1" },
      _claim_sources: { src1: { endpoint: `${provider.settings.HOLDSHORT_OIDC_ISSUER}/users/admin/getMemberObjects` } },
      allGroups: ["sales", "admins"],
    },
    operator: claims("operator", ["staff", "accounting"]),
    visitor: claims("visitor", ["sales"]),
  };
  const [{ key }] = await Promise.all([
    install.addAgent(),
    install.runJson(["policy", "apply", "-"], { input: POLICY }),
  ]);
  const heading = (on, name) => expect(on.getByRole("heading", { name })).toBeVisible();

  await test.step("the start needs no provider, and offers no password", async () => {
    expect(replicas[0].log).not.toContain("/setup/");
    await page.goto("/settings/users");
    await expect(page.getByLabel("Password")).toHaveCount(0);
    await begin(page);
    await expect(page.getByText("provider did not answer")).toBeVisible();
    await expectAccessible(page);
    provider.up = true;
  });

  await test.step("a cancelled sign-in and a person in no group are told why", async () => {
    const other = await newPage();
    await other.goto("/sign-in");
    await logIn(other, "");
    await heading(other, "The sign-in did not finish");
    await other.getByRole("link", { name: "Go to sign-in" }).click();
    await logIn(other, "visitor");
    await heading(other, "You have no access to Holdshort");
    await other.goto("/");
    await heading(other, "Sign in");
  });

  const operator = await newPage();
  await test.step("an operator reaches a review in their group's queue, and signing out removes their comment", async () => {
    await operator.goto("/sign-in");
    await logIn(operator, "operator");
    await expect(operator.getByRole("button", { name: /Account menu/ })).toBeVisible();
    // Only now has the queue a member. An earlier review would have escalated at once.
    const review = await sceneClient(url, key).create(checkpoint());
    await operator.goto(`/reviews/${review.id}`);
    await operator.getByLabel("Comment", { exact: true }).fill("Half a thought");
    const kept = () => operator.evaluate(() => Object.values(sessionStorage).join());
    expect(await kept()).toContain("Half a thought");
    await operator.getByRole("button", { name: /Account menu/ }).click();
    await operator.getByRole("menuitem", { name: "Sign out" }).click();
    await heading(operator, "Sign in");
    expect(await kept()).not.toContain("Half a thought");
    await begin(operator);
    await expect(operator.getByRole("button", { name: /Account menu/ })).toBeVisible();
  });

  await test.step("an admin sees who comes from the provider, and a disabled user stays out", async () => {
    browserErrors.allow(/401/);
    await logIn(page, "admin");
    const row = page.getByRole("row", { name: /operator@example.com/ });
    await expect(row).toContainText(/Single sign-on.*default, finance/);
    await expect(page.getByRole("button", { name: "Invite user" })).toHaveCount(0);
    await row.getByRole("button", { name: /Actions/ }).click();
    await page.getByRole("menuitem", { name: "Disable" }).click();
    await page.getByRole("button", { name: "Disable user" }).click();
    await expect(row).toContainText("Disabled");
    await operator.waitForURL(/\/sign-in/);
    await begin(operator);
    await heading(operator, "This account is disabled");
  });

  await page.goto("/audit");
  for (const text of ["did not finish", "visitor@example.com: in no group", "account disabled", "by single sign-on"])
    await expect(page.getByText(text).first()).toBeVisible();
});
