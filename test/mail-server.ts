import { once } from "node:events";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { onTestFinished, vi } from "vitest";

/**
 * A real SMTP server on loopback that lasts for the calling test. `options` go to smtp-server. It offers STARTTLS only
 * if they hold a `cert`, and asks for a login only if they hold `login: [user, password]`.
 */
export async function startMailServer({ login, ...options } = {}) {
  const mails = [];
  const refused = [];
  const codes = [];
  const server = new SMTPServer({
    disableReverseLookup: true,
    closeTimeout: 1,
    disabledCommands: [!options.cert && "STARTTLS", !login && "AUTH"].filter(Boolean),
    onAuth: ({ username, password, accessToken }, _session, done) =>
      `${[username, password ?? accessToken]}` === `${login}`
        ? done(null, { user: username })
        : done(new Error("Wrong login")),
    async onData(stream, { envelope, secure, user, hostNameAppearsAs }, done) {
      const mail = {
        ...(await simpleParser(stream)),
        recipients: envelope.rcptTo.map((to) => to.address),
        secure,
        user,
        greeting: hostNameAppearsAs,
      };
      const responseCode = codes.shift();
      (responseCode ? refused : mails).push(mail);
      const link = /http\S+/.exec(mail.text)?.[0];
      done(responseCode && Object.assign(new Error(`Refused for ${link}`), { responseCode }));
    },
    ...options,
  });
  // A client that distrusts the certificate hangs up.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((done) => server.close(done)));
  const { port } = server.server.address();
  return {
    settings: { host: "127.0.0.1", port: String(port), security: "none", from: "holdshort@example.com" },
    mails,
    refused,
    /** Refuses the next messages with these codes, quoting their first link as a spam filter might. */
    refuse: (...next) => codes.push(...next),
    to: ({ email }) => mails.filter(({ recipients }) => recipients.includes(email)),
    received: (count) => vi.waitUntil(() => mails.length >= count && mails, { timeout: 50_000, interval: 20 }),
  };
}
