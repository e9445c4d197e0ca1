import { randomUUID } from "node:crypto";
import { PROTOCOL_VERSION_META_KEY } from "@modelcontextprotocol/client";
import { isRecord, stringifyExact } from "../../json.js";
import type { Endpoint } from "./endpoint.js";
import { exactTransport, outgoing } from "./exact-http.js";
import { isSessionGone, SessionEnded, StreamEnded } from "./http-faults.js";
import { asJson, type Message, paramsOf, parseLine } from "./lines.js";
import { paramHeaders } from "./param-headers.js";

/** A message from the client, and the text that is sent for it. */
export interface Sent {
  message: Message;
  line: string;
}

export const toSend = (message: Message): Sent => ({ message, line: stringifyExact(message) });

const INITIALIZED = toSend({ jsonrpc: "2.0", method: "notifications/initialized" });

/** Each request of the 2026 protocol names its version, and belongs to no session. */
export function isSessionless(message: Message): boolean {
  const meta = paramsOf(message)._meta;
  return isRecord(meta) && PROTOCOL_VERSION_META_KEY in meta;
}

/** The exchange with a remote server. Whatever the server says that is no reply goes to `receive`. */
export function openSession(endpoint: Endpoint, receive: (text: string) => void) {
  const awaited = new Map<string, (reply: string) => void>();
  const transport = exactTransport(endpoint, (text) => {
    const message = parseLine(asJson(text));
    if (!isRecord(message)) return;
    if (message.method !== undefined) receive(text);
    else awaited.get(stringifyExact(message.id))?.(text);
  });
  /** One HTTP request can overtake another, so all wait here for the handshake. */
  let ready: Promise<unknown> = transport.start();
  let handshake: Message | undefined;

  function firstOfAll<T>(step: () => Promise<T>): Promise<T> {
    const done = ready.then(step);
    ready = done.catch(() => {});
    return done;
  }

  function post({ message: request, line }: Sent, signal?: AbortSignal, inputSchema?: object): Promise<string> {
    const id = stringifyExact(request.id);
    const mirrored = isSessionless(request) ? paramHeaders(inputSchema, paramsOf(request).arguments) : [];
    return new Promise<string>((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => reject(signal.reason));
      awaited.set(id, resolve);
      const options = {
        headers: Object.fromEntries(mirrored),
        requestSignal: signal,
        onRequestStreamEnd: () => reject(new StreamEnded()),
      };
      transport.send(outgoing(line), options).catch(reject);
    }).finally(() => awaited.delete(id));
  }

  async function initialize(request: Sent): Promise<string> {
    handshake = request.message;
    const reply = await post(request);
    const { result } = JSON.parse(asJson(reply));
    if (typeof result?.protocolVersion === "string") transport.setProtocolVersion(result.protocolVersion);
    return reply;
  }

  /** The client has no session to lose, so it would never start another. Of several requests that find it gone, one does. */
  const renew = (lost: string) =>
    firstOfAll(async () => {
      if (transport.sessionId !== lost) return;
      await initialize(toSend({ ...handshake, id: randomUUID() }));
      await transport.send(outgoing(INITIALIZED.line));
    });

  return {
    /** The text of the server's reply. Rejects if none will come. */
    async ask(request: Sent, signal: AbortSignal, inputSchema?: object): Promise<string> {
      const { method } = request.message;
      if (method === "initialize") return firstOfAll(() => initialize(request));
      await ready;
      const { sessionId } = transport;
      try {
        return await post(request, signal, inputSchema);
      } catch (error) {
        if (!sessionId || !isSessionGone(error)) throw error;
        await renew(sessionId);
        // What a call does may depend on the session in which it was approved.
        if (method === "tools/call") throw new SessionEnded();
        return post(request, signal);
      }
    },

    /** Sends a notification, or a reply to the server. */
    tell({ message, line }: Sent): Promise<void> {
      const send = () => transport.send(outgoing(line));
      return message.method === INITIALIZED.message.method ? firstOfAll(send) : ready.then(send);
    },

    end: () => transport.terminateSession(),
  };
}
