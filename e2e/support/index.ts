import { test as base, expect } from "@playwright/test";
import { makeAccountsHere } from "../../test/accounts-here";
import { createInstall } from "../../test/server";
import { signInBrowser } from "../../test/sign-in";
import { sceneClient } from "./scene-client";

export { createInstall, unique } from "../../test/server";
export { expectAccessible, fitsWidth } from "./accessibility";
export { expect, sceneClient };

/** Fills in the sign-in form that the page shows, and sends it. */
export async function submitSignIn(page, { email, password }) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

/** Signs in through the form. `origin` is for a server other than the worker's. */
export async function signIn(page, user, origin = "") {
  await page.goto(`${origin}/sign-in`);
  await submitSignIn(page, user);
  await page.waitForURL((url) => url.pathname !== "/sign-in");
}

/**
 * Chromium may never finish closing a page that is in the middle of loading another, so each is sent to a blank one first.
 * That is itself cut short if the other load gets there first, which does as well.
 */
export const stopPages = (context) => Promise.allSettled(context.pages().map((page) => page.goto("about:blank")));

/** A new `install` fixture. Playwright starts another worker for a file that overrides the fixture with one. */
export const ownInstall = () => [
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async ({}, use) => {
    const install = await createInstall();
    await use(install);
    await install.remove();
  },
  { scope: "worker" },
];

/** Tests in a worker share one server and its database, so each makes its own users and agents. */
export const test = base.extend({
  install: ownInstall(),
  server: [
    async ({ install }, use) => {
      const server = await install.serve();
      const close = makeAccountsHere(install, server.url);
      await use(server);
      await close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server.url),

  /** Fails the test on an error in any page. `browserErrors.allow(/404/)` lets an expected one pass. */
  // biome-ignore lint/correctness/noEmptyPattern: as above
  browserErrors: async ({}, use) => {
    const [seen, allowed] = [[], []];
    await use({
      allow: (pattern) => allowed.push(pattern),
      watch(context) {
        context.on("weberror", (failure) => seen.push(String(failure.error().stack)));
        context.on(
          "console",
          (line) => line.type() === "error" && seen.push(`${line.text()} (${line.location().url})`),
        );
      },
    });
    expect(
      seen.filter((text) => !allowed.some((pattern) => pattern.test(text))),
      "errors in the browser",
    ).toEqual([]);
  },
  context: async ({ context, browserErrors }, use, { errors }) => {
    browserErrors.watch(context);
    await use(context);
    // The report of a failure describes the page as it was left.
    if (errors.length === 0) await stopPages(context);
  },

  /** `await newPage(options)`: a page with cookies of its own, for a second person. */
  newPage: async ({ browser, baseURL, browserErrors }, use) => {
    const contexts = [];
    await use(async (options) => {
      const context = await browser.newContext({ baseURL, ...options });
      contexts.push(context);
      browserErrors.watch(context);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => stopPages(context).then(() => context.close())));
  },

  /** `await signInAs("operator")`: a new user `{ email, password, role, page }`, on the test's `page` unless given one. It opens nothing. */
  signInAs: ({ install, page }, use) =>
    use(async (role, on = page) => {
      const user = await install.addUser(role);
      await signInBrowser(on.context(), user);
      return { ...user, page: on };
    }),

  /** `await newAgent()`: `{ name, key }` with the methods of `sceneClient`. */
  newAgent: ({ install, server }, use) =>
    use(async (name) => {
      const agent = await install.addAgent(name);
      return { ...agent, ...sceneClient(server.url, agent.key) };
    }),
  agent: async ({ newAgent }, use) => use(await newAgent()),

  /** `await apiAs("manager")`: a new user with the methods of `sceneClient`, for setting a scene quickly. */
  apiAs: ({ install, server }, use) =>
    use(async (role) => {
      const user = await install.addUser(role);
      return { ...user, ...sceneClient(server.url, await install.addToken(user.email)) };
    }),
});
