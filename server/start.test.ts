import { once } from "node:events";
import { existsSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { newInstall } from "@/test/install";
import { createInstall } from "@/test/server";

async function occupiedPort() {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  onTestFinished(() => void holder.close());
  return { port: holder.address().port, free: () => once(holder.close(), "close") };
}

function expectOneLine({ code, stdout, stderr }, pattern) {
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(pattern)]);
  expect(stderr).not.toContain("sample-password");
}

describe("a first run", () => {
  let install;
  let server;
  beforeAll(async () => {
    install = await createInstall();
    server = await install.serve();
  });
  afterAll(() => install.remove());

  test("prints a link that opens the set-up page, and keeps its secret private", async () => {
    const [link] = /http\S+\/setup\/\S+/.exec(server.log);
    expect(link.startsWith(server.url)).toBe(true);
    expect(await (await fetch(link)).text()).toContain('type="password"');
    expect(statSync(join(install.dataFolder, "secret")).mode & 0o777).toBe(0o600);
  });

  test.each([
    ["/api/health", 200],
    ["/api/v1/reviews", 401],
    ["/sign-in", 200],
  ])("%s answers %d, with the security headers", async (path, status) => {
    const reply = await fetch(server.url + path);
    expect(reply.status).toBe(status);
    expect(Object.fromEntries(reply.headers)).toMatchObject({
      "x-frame-options": "DENY",
      "x-content-type-options": "nosniff",
      "referrer-policy": "same-origin",
    });
  });

  test("a command links to the address that is served", async () => {
    const invited = await install.runJson(["user", "add", "operator@example.com", "--role", "operator"]);
    expect(invited.invite_url.startsWith(`${server.url}/`)).toBe(true);
    const { reset_url } = await install.runJson(["user", "reset", "operator@example.com"]);
    expect(await (await fetch(reset_url)).text()).toContain("operator@example.com");
  });

  test("stopping answers an agent that waits, and the next start has no link once there is an admin", async () => {
    const [{ key }] = await Promise.all([install.addAgent(), install.addUser("admin")]);
    const call = (path, body) =>
      fetch(`${server.url}/api/v1${path}`, {
        method: body ? "POST" : "GET",
        headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
        body: JSON.stringify(body),
      });
    const review = await (await call("/reviews", { pending_action: { tool: "ping", arguments: {} } })).json();
    const waiting = call(`/reviews/${review.id}/resume?wait=55`, {
      resume_token: review.resume_token,
      attempt_id: "a",
    });
    // By the time that a later request has been to the database and back, the server has taken this one in.
    expect((await call("/reviews")).status).toBe(200);

    expect(await server.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });
    expect((await waiting).status).toBe(202);
    await server.start();
    expect(server.log.match(/\/setup\//g)).toHaveLength(1);
  });
});

describe("a start that cannot work says why in one line", () => {
  test("a taken port, before anything is created", async () => {
    const [install, { port }] = [await newInstall({ embedded: true }), await occupiedPort()];
    expectOneLine(await install.run(["start", "--port", String(port)]), `Port ${port} is already in use`);
    expect(existsSync(install.dataFolder)).toBe(false);
  });

  test("a database that cannot be reached, or whose address cannot be read", async () => {
    const [install, { port, free }] = [await newInstall({ embedded: true }), await occupiedPort()];
    await free();
    for (const password of ["sample-password", "sample-password%zz"]) {
      const env = { DATABASE_URL: `postgres://app:${password}@127.0.0.1:${port}/app` };
      expectOneLine(await install.run(["start", "--port", "0"], { env }), /DATABASE_URL/);
    }
  });

  test("a bad setting, from the environment or from .env", async () => {
    const install = await newInstall({ embedded: true });
    writeFileSync(join(install.folder, ".env"), "PORT=eighty\nHOLDSHORT_URL=example.com\n");
    expectOneLine(await install.run(["start"]), "PORT must be");
    expectOneLine(await install.run(["start"], { env: { PORT: "0" } }), "HOLDSHORT_URL must be");
  });

  test("another secret than the database's", async () => {
    const install = await newInstall();
    await install.runJson(["migrate"]);
    const env = { HOLDSHORT_SECRET: "sample-password".repeat(3) };
    expectOneLine(await install.run(["start", "--port", "0"], { env }), /another secret.*HOLDSHORT_SECRET/);
  });
});

test("health is 503 while the database is away", async () => {
  const install = await newInstall();
  const server = await install.serve();
  await install.dropDatabase();
  expect((await fetch(`${server.url}/api/health`)).status).toBe(503);
  expect((await server.stop()).code).toBe(0);
});
