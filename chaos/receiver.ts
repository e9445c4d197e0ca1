import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { digest } from "@/lib/base/digest";
import type { Lifetime } from "@/server/process/lifetime";
import type { History } from "./history";
import { randomFor } from "./random";

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

const DROPPED_SHARE = 0.02;

/** Records webhooks, and leaves some unanswered. A notice counts only once it has been answered. */
export async function startReceiver(lifetime: Lifetime, history: History) {
  const random = randomFor(history.seed, "receiver");
  const secrets = new Map<string, string>();
  const seen = new Set<string>();

  function isSigned({ url = "", headers }: IncomingMessage, body: string): boolean {
    try {
      new Webhook(secrets.get(url.slice(1)) ?? "").verify(body, headers as Record<string, string>);
      return true;
    } catch {
      return false;
    }
  }

  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    // The sender may be killed while it writes.
    const body = await text(request).catch(() => null);
    if (body === null) return;
    const { id, type, data } = JSON.parse(body);
    // Only a first attempt is dropped, since the wait after a second is five minutes.
    const drops = !seen.has(id) && (seen.size === 0 || random() < DROPPED_SHARE);
    seen.add(id);
    if (drops) {
      history.faults["webhook reply dropped"]++;
      return response.destroy();
    }
    const signed = isSigned(request, body);
    history.notices.push({ id, type, reviewId: data.review.id, signed, bodyDigest: digest(body) });
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  lifetime.defer(() => server.close().closeAllConnections());

  return {
    urlFor: (agent: string) => `http://127.0.0.1:${(server.address() as AddressInfo).port}/${agent}`,
    trust: (agent: string, secret: string) => secrets.set(agent, secret),
  };
}
