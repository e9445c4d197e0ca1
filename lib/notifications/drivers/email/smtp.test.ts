import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { startMailServer } from "@/test/mail-server";
import { smtpSettings } from "./settings";
import { sendMail } from "./smtp";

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
  ["certificate", { certificate: "sample" }],
  ["security", { security: "ssl" }],
])("a bad %s is refused at its field", (field, bad) => {
  const { error } = smtpSettings.safeParse({ host: "127.0.0.1", from: "holdshort@example.com", ...bad });
  expect(error.issues).toMatchObject([{ path: [field] }]);
});
