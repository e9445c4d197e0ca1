import type { RequestListener } from "node:http";
import { logFailure } from "@/lib/base/log-failure";
import { NO_ANSWER, whyNotReady } from "@/lib/install/readiness";
import { databaseIsAway } from "@/lib/install/watch-database";
import type { Handler } from "./pages";
import { type Site, secure } from "./security-headers";
import { send } from "./send";
import { blameOutage, sendUnavailable } from "./unavailable";

export interface Handlers {
  api: Handler;
  pages: Handler;
  metrics: Handler;
}

const OK = JSON.stringify({ status: "ok" });

const withoutDatabase: Handler = async (request, response) => sendUnavailable(request, response, NO_ANSWER);

const ready: Handler = async (request, response) => {
  const reason = await whyNotReady();
  if (reason) sendUnavailable(request, response, reason);
  else send(response, 200, "application/json", OK);
};

function choose(path: string, { api, pages, metrics }: Handlers): Handler {
  if (path === "/api/metrics") return metrics;
  // A page that is open may still need a script, to say that it has lost the server.
  if (path.startsWith("/_next/static/")) return pages;
  if (databaseIsAway()) return withoutDatabase;
  if (path === "/api/health") return ready;
  if (`${path}/`.startsWith("/api/v1/")) return api;
  return (request, response) => {
    blameOutage(response);
    return pages(request, response);
  };
}

/** `current` gives nothing while the server is starting or stopping. */
export function router(site: Site, current: () => Handlers | undefined): RequestListener {
  return (request, response) => {
    secure(site, request, response);
    const [path = ""] = (request.url ?? "").split("?", 1);
    if (path === "/api/health/live") return send(response, 200, "application/json", OK);
    const handlers = current();
    if (!handlers) return sendUnavailable(request, response, "Holdshort is starting or stopping.");

    choose(path, handlers)(request, response).catch((error) => {
      logFailure("request", error);
      if (response.headersSent) response.destroy();
      else response.writeHead(500).end();
    });
  };
}
