import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { makeAccountsHere } from "../../../test/accounts-here";
import { apiClient, ok } from "../../../test/client";
import { createInstall, until } from "../../../test/server";
import { Holdshort } from "../src/index";

export { ok, until };

/** Gives a test file the built server, an agent's `client` and `env`, and a `manager` who decides through the API. */
export function withHoldshort() {
  const world = {
    /** Another agent: `{ name, client, env }`. */
    async addAgent() {
      const { name, key } = await world.install.addAgent();
      const { url } = world.server;
      return { name, client: new Holdshort({ url, apiKey: key }), env: { HOLDSHORT_URL: url, HOLDSHORT_API_KEY: key } };
    },
    /** Waits until `count` reviews that fit the query, such as "tool=pay", are pending. Oldest first. */
    pending: (query, count = 1) =>
      until(async () => {
        const { items } = ok(await world.manager.get(`/reviews?status=pending&sort=oldest&${query}`));
        return items.length >= count && items;
      }, `a pending review with ${query}`),
    /** Decides the oldest pending review that fits the query, as soon as there is one. */
    async decide(query, type, fields) {
      const [review] = await world.pending(query);
      return ok(await world.manager.decide(review, type, { confirm: true, ...fields }));
    },
    reviews: async (query) => ok(await world.manager.get(`/reviews?sort=oldest&${query}`)).items,
  };
  let closeAccounts: (() => Promise<void>) | undefined;
  beforeAll(async () => {
    world.install = await createInstall();
    world.server = await world.install.serve();
    closeAccounts = makeAccountsHere(world.install, world.server.url);
    const [agent, { email }] = await Promise.all([world.addAgent(), world.install.addUser("admin")]);
    Object.assign(world, agent, { manager: apiClient(world.server.url, await world.install.addToken(email)) });
  });
  afterAll(async () => {
    await closeAccounts?.();
    await world.install?.remove();
  });
  return world;
}

/** A loopback server in Holdshort's place, for one test. Without a handler, nothing listens at the address. */
export async function standIn(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const close = () => new Promise((done) => server.close(done).closeAllConnections());
  if (handler) onTestFinished(close);
  else await close();
  return url;
}

/** Runs a Node program until it ends or the test does. `ended` gives `{ code, stdout, stderr }`. */
export function runNode(args, env, options = {}) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, ...options });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  onTestFinished(() => child.kill("SIGKILL"));
  return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}
