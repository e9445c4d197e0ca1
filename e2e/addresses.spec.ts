import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, sceneClient, signIn, test } from "./support";

/** Signs in and approves a call, using nothing but `origin`. */
async function signInAndDecide(page, origin, user, agent) {
  const review = await agent.create({ pending_action: { tool: "send_report", arguments: { to: "team@example.com" } } });
  await signIn(page, user, origin);
  expect(new URL(page.url()).origin).toBe(origin);

  await page.goto(origin + new URL(review.url).pathname);
  await page.getByRole("button", { name: /^Approve/ }).click();
  await page.getByRole("button", { name: "Approve and run" }).click();
  expect((await agent.resume(review, { wait: 30 })).json.action).toBe("run");
  return review;
}

for (const host of ["127.0.0.1", "localhost"]) {
  test(`plain HTTP works by ${host} with no setting`, async ({ page, install, server, agent }) => {
    await signInAndDecide(page, server.url.replace("127.0.0.1", host), await install.addUser("operator"), agent);
  });
}

test("a TLS proxy that rewrites Host works with HOLDSHORT_URL alone", async ({ install, newPage }) => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(install.folder, name));
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1".split(" ");
  const made = spawnSync("openssl", [...selfSigned, "-keyout", key, "-out", cert]);
  test.skip(Boolean(made.error), "Needs openssl to make a certificate.");

  let server;
  const proxy = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (incoming, outgoing) => {
    const headers = { ...incoming.headers, host: new URL(server.url).host };
    const onward = request(server.url + incoming.url, { method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const origin = `https://127.0.0.1:${proxy.address().port}`;
  const page = await newPage({ ignoreHTTPSErrors: true });
  try {
    server = await install.serve({ env: { HOLDSHORT_URL: origin } });
    const agent = sceneClient(server.url, (await install.addAgent()).key);
    const review = await signInAndDecide(page, origin, await install.addUser("operator"), agent);

    expect(new URL(review.url).origin).toBe(origin);
    expect(await page.context().cookies()).toContainEqual(
      expect.objectContaining({ name: expect.stringContaining("holdshort"), secure: true, httpOnly: true }),
    );
    await page.close();
    expect((await server.stop()).stderr).toBe("");
  } finally {
    await page.close();
    await server?.stop();
    proxy.close().closeAllConnections();
  }
});
