import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import { createTransport } from "nodemailer";
import { runtime } from "@/lib/base/runtime";
import { REFUSED_ADDRESS, resolveHost } from "@/lib/notifications/address";
import type { Result } from "@/lib/notifications/driver";
import { accessTokenFor, forgetAccessToken, hasAccessToken } from "./access-token";
import { htmlOf, type Letter, textOf } from "./letter";
import { portOf, type SmtpSettings } from "./settings";

const TIME_LIMIT_MS = 25_000;

export interface Mail {
  /** The same at every attempt, so that a mailbox can drop a repeat. */
  id: string;
  to: string;
  letter: Letter;
}

/** Opened here and not by the library, so that it goes to an address that was checked and ends with the signal. */
async function openSocket(settings: SmtpSettings, signal: AbortSignal): Promise<Socket> {
  const answers = await resolveHost(settings.host);
  const socket = connect({
    host: settings.host.replace(/^\[|\]$/g, ""),
    port: portOf(settings),
    autoSelectFamily: true,
    lookup: (_host, _options, done) => done(null, answers),
    signal,
  });
  // The library reports errors while it has the socket. One that comes later must not end the process.
  socket.on("error", () => {});
  await once(socket, "connect");
  return socket;
}

/** The library would greet with the machine's name, or in a container with `[127.0.0.1]`, which relays refuse. */
function greetingName({ from }: SmtpSettings): string {
  const { hostname } = new URL(runtime().publicUrl);
  const isDomain = hostname.includes(".") && !isIP(hostname);
  return isDomain ? hostname : from.slice(from.lastIndexOf("@") + 1);
}

async function transmit(
  settings: SmtpSettings,
  connection: Socket,
  { id, to, letter }: Mail,
  accessToken?: string,
): Promise<void> {
  const { host, security, from, username, password, certificate } = settings;
  await createTransport({
    connection,
    name: greetingName(settings),
    host,
    port: portOf(settings),
    secure: security === "tls",
    requireTLS: security === "starttls",
    ignoreTLS: security === "none",
    tls: { ca: certificate },
    auth: accessToken
      ? { type: "OAuth2", user: username, accessToken }
      : username
        ? { user: username, pass: password }
        : undefined,
  }).sendMail({
    from: { name: "Holdshort", address: from },
    to: { name: "", address: to },
    messageId: `<${id}@${from.split("@")[1]}>`,
    subject: letter.subject,
    text: textOf(letter),
    html: htmlOf(letter),
    headers: { "Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "All" },
  });
}

/** A 5xx reply is final. A 4xx reply, or none, is worth another try. */
export async function sendMail(settings: SmtpSettings, mail: Mail, stopping: AbortSignal): Promise<Result> {
  const timeLimit = AbortSignal.timeout(TIME_LIMIT_MS);
  const signal = AbortSignal.any([stopping, timeLimit]);
  const hadToken = hasAccessToken(settings);
  const token = settings.token_url ? await accessTokenFor(settings, signal) : undefined;
  if (typeof token === "object") return token;
  const withoutToken = (text: string) => (token ? text.replaceAll(token, "[secret]") : text);
  let socket: Socket | undefined;
  try {
    socket = await openSocket(settings, signal);
    await transmit(settings, socket, mail, token);
    return { status: "delivered" };
  } catch (error) {
    const { code, message, responseCode = 0 } = error as NodeJS.ErrnoException & { responseCode?: number };
    const said = message.includes("wrong version number") ? "This port does not speak TLS. Try STARTTLS." : message;
    const cause = timeLimit.aborted ? `No answer within ${TIME_LIMIT_MS / 1000} s` : said || code;
    if (code === "EAUTH") forgetAccessToken(settings);
    // A token that was kept may have been revoked since, and a new one may do.
    const isFinal = (responseCode >= 500 && !(code === "EAUTH" && hadToken)) || code === REFUSED_ADDRESS;
    return {
      status: isFinal ? "failed" : "retry",
      error: withoutToken(`${settings.host}:${portOf(settings)}: ${cause}`),
    };
  } finally {
    socket?.destroy();
  }
}
