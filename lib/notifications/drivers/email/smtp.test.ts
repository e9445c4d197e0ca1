import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { withRuntime } from "@/test/database";
import { startMailServer } from "@/test/mail-server";
import { startReceiver } from "@/test/notifications";
import { smtpSettings } from "./settings";
import { sendMail } from "./smtp";

withRuntime();

const mail = {
  id: "sample",
  to: "operator@example.com",
  letter: { subject: "Sample", blocks: [], footer: { text: "" } },
};
const send = (settings, signal = new AbortController().signal) => sendMail(smtpSettings.parse(settings), mail, signal);

const SELF_SIGNED = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=sample -keyout -";
const made = spawnSync("openssl", [...SELF_SIGNED.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
  encoding: "utf8",
});
const [key, cert] = made.stdout?.split(/(?=-----BEGIN CERTIFICATE)/) ?? [];

describe.skipIf(made.error).each(["tls", "starttls"])("with %s", (security) => {
  async function start() {
    const server = await startMailServer({ key, cert, secure: security === "tls", login: ["sample", "dummy"] });
    const settings = { ...server.settings, security, certificate: cert, username: "sample", password: "dummy" };
    return { ...server, settings };
  }

  test("it logs in and sends over an encrypted connection, and a wrong or missing login is final", async () => {
    const { settings, mails } = await start();
    expect(await send(settings)).toEqual({ status: "delivered" });
    expect(await send({ ...settings, password: "wrong" })).toMatchObject({ status: "failed" });
    expect(await send({ ...settings, username: undefined })).toMatchObject({ status: "failed" });
    expect(mails).toMatchObject([{ secure: true, user: "sample" }]);
  });

  test("it sends nothing to a server whose certificate is not trusted, or is for another name", async () => {
    const { settings, mails } = await start();
    expect((await send({ ...settings, certificate: undefined })).error).toMatch(/self.signed/);
    expect((await send({ ...settings, host: "localhost" })).error).toMatch(/does not match/);
    expect(mails).toEqual([]);
  });
});

test.each([
  ["https://holdshort.example.org", "holdshort.example.org"],
  ["http://127.0.0.1:3000", "example.com"],
  ["http://localhost:3000", "example.com"],
])("an install at %s greets as %s", async (publicUrl, greeting) => {
  const { settings, mails } = await startMailServer();
  Object.assign(runtime(), { publicUrl });
  await send(settings);
  expect(mails).toMatchObject([{ greeting }]);
});

describe("with OAuth2", () => {
  async function start(rest) {
    const login = ["mailbox@example.com", "first-token"];
    const server = await startMailServer({ login, authMethods: ["XOAUTH2"], allowInsecureAuth: true });
    const provider = await startReceiver(() => ({ body: { access_token: login[1], expires_in: 3599 } }));
    const client = { token_url: `${provider.url}/token`, client_id: "sample", client_secret: "a&b=c" };
    const forms = () => provider.requests.map(({ body }) => Object.fromEntries(new URLSearchParams(body)));
    return {
      ...server,
      login,
      provider,
      forms,
      settings: { ...server.settings, username: login[0], ...client, ...rest },
    };
  }

  test("a token is fetched once, and again when the mail server stops taking it", async () => {
    const scope = "https://outlook.office365.com/.default";
    const { settings, login, forms, mails } = await start({ scope });
    for (const _ of [1, 2]) expect(await send(settings)).toEqual({ status: "delivered" });
    expect(forms()).toEqual([{ grant_type: "client_credentials", client_id: "sample", client_secret: "a&b=c", scope }]);
    login[1] = "second-token";
    expect([(await send(settings)).status, (await send(settings)).status]).toEqual(["retry", "delivered"]);
    expect(mails.map(({ user }) => user)).toEqual(Array(3).fill("mailbox@example.com"));
  });

  test("a refusal by either server is final and says why, and an outage is tried again", async () => {
    const { settings, provider, forms } = await start({ refresh_token: "sample-refresh" });
    provider.script(
      { status: 401, body: { error: "invalid_client" } },
      503,
      { body: {} },
      { body: { access_token: "wrong" } },
    );
    expect(await send(settings)).toMatchObject({ status: "failed", error: expect.stringContaining("invalid_client") });
    for (const status of ["retry", "failed", "failed", "delivered"])
      expect(await send(settings)).toMatchObject({ status });
    expect(forms()[0]).toMatchObject({ grant_type: "refresh_token", refresh_token: "sample-refresh" });
  });
});

test("STARTTLS never falls back to the clear", async () => {
  const { settings, mails } = await startMailServer();
  expect((await send({ ...settings, security: "starttls" })).error).toContain("STARTTLS");
  expect((await send({ ...settings, security: "tls" })).error).toContain("does not speak TLS");
  expect(mails).toEqual([]);
  expect(await send({ ...settings, host: "localhost" })).toEqual({ status: "delivered" });
});

test.each([
  ["hangs up", (socket) => socket.destroy()],
  ["is busy", (socket) => socket.end("421 Try later\r\n")],
  ["says nothing until we stop", (_, stop) => stop.abort()],
])("a server that %s is tried again", async (_, answer) => {
  const stop = new AbortController();
  const server = createServer((socket) => answer(socket.on("error", () => {}).resume(), stop));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const settings = { host: "127.0.0.1", port: server.address().port, security: "none", from: "holdshort@example.com" };
  expect(await send(settings, stop.signal)).toMatchObject({ status: "retry" });
});

test.each([
  ["port", { port: "70000" }],
  ["from", { from: "holdshort@example.com\r\nBcc: other@example.com" }],
  ["password", { username: "sample" }],
  ["token_url", { token_url: "http://login.example.com/token", client_id: "a", client_secret: "b", username: "c" }],
  ["client_secret", { token_url: "https://login.example.com/token", client_id: "a", username: "c" }],
  ["certificate", { certificate: "sample" }],
  ["security", { security: "ssl" }],
])("a bad %s is refused at its field", (field, bad) => {
  const { error } = smtpSettings.safeParse({ host: "127.0.0.1", from: "holdshort@example.com", ...bad });
  expect(error.issues).toMatchObject([{ path: [field] }]);
});
