import { setTimeout as sleep } from "node:timers/promises";
import { isRecord, stringifyExact } from "../../json.js";
import type { Endpoint } from "./endpoint.js";
import { faultOf, ownReplyIn } from "./http-faults.js";
import { type Message, paramsOf, parseLine } from "./lines.js";
import { type Fault, faultReply, keyedDigest, type OpenLink } from "./link.js";
import { isSessionless, openSession, type Sent, toSend } from "./session.js";

/** For how long the proxy waits, as it ends, for calls to finish, and then for the server to close the session. */
const GRACE_MS = 2000;

/** A request that the server has not answered yet. */
interface Unanswered {
  request: Message;
  stream: AbortController;
  isCancelled?: boolean;
  done?: Promise<void>;
}

const briefly = (work: Promise<unknown>) => Promise.race([work.catch(() => {}), sleep(GRACE_MS)]);

/** A Streamable HTTP server. Every request gets a reply, from the server or in its place, and no call is sent twice. */
export const remoteLink =
  (endpoint: Endpoint, name: string | undefined): OpenLink =>
  (receive) => {
    const { url, headers, hide } = endpoint;
    const session = openSession(endpoint, receive);
    const unanswered = new Map<string, Unanswered>();
    let lastLogged = "";
    let end = (_code: number) => {};

    /** Only the origin is named, since some servers take their credential in the path or the query. */
    function logged(error: unknown): Fault {
      const { kind, message: what } = faultOf(error);
      const message = hide(`The MCP server at ${url.origin} ${what}`);
      if (message !== lastLogged) console.error(`holdshort-agent: ${message}`);
      lastLogged = message;
      return { kind, message };
    }

    function ask(sent: Sent, inputSchema?: object): void {
      const request = sent.message;
      const id = stringifyExact(request.id);
      const entry: Unanswered = { request, stream: new AbortController() };
      unanswered.set(id, entry);
      entry.done = session
        .ask(sent, entry.stream.signal, inputSchema)
        .then(receive, (error) => {
          if (!entry.isCancelled) receive(ownReplyIn(error, id) ?? faultReply(request.id, logged(error)));
        })
        .finally(() => unanswered.delete(id));
    }

    /** Under the 2026 protocol, a request is cancelled by closing its stream. */
    function cancel(notification: Sent): void {
      const entry = unanswered.get(stringifyExact(paramsOf(notification.message).requestId));
      if (!entry) return;
      entry.isCancelled = true;
      if (isSessionless(entry.request)) entry.stream.abort();
      else session.tell(notification).catch(logged);
    }

    function send(line: string, inputSchema?: object): void {
      const parsed = parseLine(line);
      // Servers no longer take batches, so one goes as its single messages.
      for (const sent of isRecord(parsed)
        ? [{ message: parsed, line }]
        : [parsed].flat().filter(isRecord).map(toSend)) {
        const { message } = sent;
        if (message.method === "notifications/cancelled") cancel(sent);
        else if (message.method !== undefined && message.id !== undefined) ask(sent, inputSchema);
        else session.tell(sent).catch(logged);
      }
    }

    async function stop(signal?: NodeJS.Signals): Promise<void> {
      const running = [...unanswered.values()].filter(
        ({ request, isCancelled }) => !isCancelled && request.method !== "subscriptions/listen",
      );
      if (!signal) await briefly(Promise.all(running.map(({ done }) => done)));
      await briefly(session.end());
      end(0);
    }

    return {
      // Two credentials may be two accounts. A name takes their place, and outlasts a new token.
      scope: [name, keyedDigest([url.href, name ? [] : [...headers]])],
      label: name || url.origin,
      // An announcement needs an open stream, which the server may not offer and the network may break.
      announcesChanges: false,
      send,
      hide,
      stop,
      ended: new Promise((resolve) => {
        end = resolve;
      }),
    };
  };
