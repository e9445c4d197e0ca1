import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, signIn, submitSignIn, test } from "./support";

for (const host of ["127.0.0.1", "localhost"])
  test(`signing in by ${host} leads to the link that was opened`, async ({ page, server, install }) => {
    const link = `${server.url.replace("127.0.0.1", host)}/settings/agents?from=a+notice#main`;
    await page.goto(link);
    await expect(page).toHaveURL(/\/sign-in\?next=/);
    await submitSignIn(page, await install.addUser("admin"));
    await expect(page).toHaveURL(link);
    await expect(page.getByRole("button", { name: "New agent" })).toBeVisible();
  });

test("signing in never leads to another site", async ({ page, server, install }) => {
  await page.goto(`/sign-in?next=${server.url.replace("http://127.0.0.1", "//localhost")}/account`);
  await submitSignIn(page, await install.addUser("operator"));
  await expect(page).toHaveURL(`${server.url}/`);
});

test("signing out ends the sign-in, even for a copy of the cookie", async ({
  browserErrors,
  page,
  context,
  signInAs,
}) => {
  await signInAs("operator");
  await page.goto("/account");
  const cookies = await context.cookies();
  expect(cookies.find(({ name }) => name.startsWith("holdshort."))).toMatchObject({ httpOnly: true, sameSite: "Lax" });
  await page.getByRole("button", { name: /^Account menu/ }).click();
  // The open page may read once more before it leaves.
  browserErrors.allow(/401/);
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL(/\/sign-in/);
  await context.addCookies(cookies);
  await page.goto("/account");
  await expect(page).toHaveURL(/\/sign-in/);
});

test("a sign-in holds on another replica", async ({ page, install }) => {
  const replica = await install.serve();
  const user = await install.addUser("operator");
  await signIn(page, user);
  await page.goto(`${replica.url}/account`);
  await expect(page.getByText(`Signed in as ${user.email}`)).toBeVisible();
  await page.close();
  await replica.stop();
});

test("sign-in works through a TLS proxy that forwards no header of its own", async ({ install, newPage }) => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(install.folder, name));
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost".split(" ");
  test.skip(Boolean(spawnSync("openssl", [...selfSigned, "-keyout", key, "-out", cert]).error), "It needs openssl.");

  const proxy = createServer({ key: readFileSync(key), cert: readFileSync(cert) }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const origin = `https://localhost:${proxy.address().port}`;
  const server = await install.serve({ env: { HOLDSHORT_URL: origin } });
  proxy.on("request", (incoming, outgoing) => {
    const headers = { ...incoming.headers, host: new URL(server.url).host };
    const upstream = request(server.url + incoming.url, { method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
  });

  const page = await newPage({ ignoreHTTPSErrors: true });
  try {
    await page.goto(`${origin}/settings/users`);
    await submitSignIn(page, await install.addUser("admin"));
    await page.getByRole("button", { name: "Invite user" }).click();
    await page.getByLabel("Email").fill("behind-a-proxy@example.com");
    await page.getByRole("button", { name: "Create invitation" }).click();
    await expect(page.getByRole("dialog")).toContainText(`${origin}/invitation/`);
    const cookies = await page.context().cookies();
    expect(cookies.find(({ name }) => name.includes("holdshort."))).toMatchObject({ secure: true });
  } finally {
    await page.close();
    proxy.close().closeAllConnections();
    await server.stop();
  }
});
