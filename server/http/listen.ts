import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, Failure, reasonOf } from "@/server/process/failure";

const DRAIN_PATIENCE_MS = 5000;
/** Longer than a proxy usually keeps an idle connection, so that it never reuses one that is being closed. */
const KEEP_ALIVE_MS = 75_000;

export interface Listener {
  server: Server;
  port: number;
  /** How this machine reaches the server. */
  url: string;
  /** Takes no new connections, gives requests under way a moment to finish, then ends the rest. */
  close(): Promise<void>;
}

export function localUrl(host: string, port: number): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

function explain(error: unknown, host: string, port: number): string {
  if (codeOf(error) === "EADDRINUSE")
    return `Port ${port} is already in use. Stop what is using it, or choose another with --port or PORT.`;
  if (codeOf(error) === "EACCES")
    return `This user may not listen on port ${port}. Choose another with --port or PORT.`;
  return `Cannot listen on ${host} (--host): ${reasonOf(error)}.`;
}

export async function listen(host: string, port: number, handle: RequestListener): Promise<Listener> {
  let underWay = 0;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    underWay++;
    response.once("close", () => underWay--);
    handle(request, response);
  });
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new Failure(explain(error, host, port));
  });
  const bound = (server.address() as AddressInfo).port;
  return {
    server,
    port: bound,
    url: localUrl(host, bound),
    async close() {
      if (!server.listening) return;
      server.close();
      for (const end = Date.now() + DRAIN_PATIENCE_MS; underWay > 0 && Date.now() < end; ) await sleep(10);
      server.closeAllConnections();
    },
  };
}
