import { readFileSync } from "node:fs";
import { installProxies } from "../scripts/proxies.js";
import { freePort } from "../server/postgres/cluster";
import { createInstall, expect, test } from "./support";
import { startNginx } from "./support/nginx";

const EXAMPLE = readFileSync("deploy/nginx.conf", "utf8");
/** As 0.1.0 had it: the three addresses are kept out of the access log, and nothing more. */
const EARLIER_EXAMPLE = EXAMPLE.replace(/^ *(error_log|proxy_hide_header|add_header) .*\n/gm, "");

test.beforeAll(async () => test.skip((await installProxies()).includes("nginx"), "nginx is not installed"));

async function useLink(page, link, fields, button) {
  await page.goto(link);
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByRole("button", { name: button }).click();
  await page.waitForURL((url) => url.pathname === "/");
  // Without its cookie, an open queue would leave for the sign-in form by itself.
  await page.goto("about:blank");
  await page.context().clearCookies();
  // The link is dead now, and its page leads to another.
  await page.goto(`${link}/`);
  await page.getByRole("link", { name: "Go to sign-in" }).click();
  await expect(page.getByRole("button", { name: "Sign in" })).toBeVisible();
}

for (const [name, site] of Object.entries({ "the example": EXAMPLE, "the earlier example": EARLIER_EXAMPLE })) {
  test(`no link's secret reaches the logs of nginx with ${name}`, async ({ browser }) => {
    test.slow();
    const port = await freePort(0);
    const install = await createInstall({ env: { HOLDSHORT_URL: `http://127.0.0.1:${port}` } });
    const page = await browser.newPage();
    let nginx;
    try {
      const server = await install.serve();
      nginx = await startNginx(install.folder, site, port, server.url);
      const [email, password] = ["operator@example.com", "sample-password-1"];

      const [setup] = /http\S+\/setup\/\w+/.exec(server.log);
      await useLink(page, setup, { Name: "Sample", Email: "admin@example.com", Password: password }, "Create admin");
      const { invite_url } = await install.runJson(["user", "add", email, "--role", "operator"]);
      await useLink(page, invite_url, { Name: "Sample", Password: password }, "Join");
      const { reset_url } = await install.runJson(["user", "reset", email]);
      await useLink(page, reset_url, { "New password": password }, "Set password");

      if (site === EXAMPLE) {
        await server.stop();
        expect((await page.goto(reset_url)).status()).toBe(502);
        // As a browser with a window asks for the icon of nginx's own page.
        await page.evaluate(() => fetch("/favicon.ico"));
      }

      const logs = await nginx.stop();
      expect(logs).toContain("GET /_next/static/");
      const secrets = [setup, invite_url, reset_url].map((link) => link.split("/").pop());
      expect(logs.split("\n").filter((line) => secrets.some((secret) => line.includes(secret)))).toEqual([]);
    } finally {
      await page.close();
      await nginx?.stop();
      await install.remove();
    }
  });
}
