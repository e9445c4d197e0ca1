import type { RequestListener, ServerResponse } from "node:http";
import { databaseAnswers } from "@/lib/install/database-answers";
import { logFailure } from "@/lib/log-failure";
import type { Handler } from "./pages";
import { type Site, secure } from "./security-headers";

export interface Handlers {
  api: Handler;
  pages: Handler;
}

function sendJson(response: ServerResponse, status: number, type: string, body: object): void {
  response.writeHead(status, { "content-type": type, "cache-control": "no-store" }).end(JSON.stringify(body));
}

function unavailable(response: ServerResponse, detail: string): void {
  const problem = { title: "Service Unavailable", status: 503, code: "unavailable", detail };
  sendJson(response.setHeader("retry-after", "1"), 503, "application/problem+json", problem);
}

const health: Handler = async (_request, response) => {
  if (await databaseAnswers()) sendJson(response, 200, "application/json", { status: "ok" });
  else unavailable(response, "The database does not answer.");
};

/** `current` gives nothing while the server is starting or stopping. */
export function router(site: Site, current: () => Handlers | undefined): RequestListener {
  return (request, response) => {
    secure(site, request, response);
    const handlers = current();
    if (!handlers) return unavailable(response, "Holdshort is starting or stopping. Try again in a moment.");

    const [path = ""] = (request.url ?? "").split("?", 1);
    const handle = path === "/api/health" ? health : `${path}/`.startsWith("/api/v1/") ? handlers.api : handlers.pages;
    handle(request, response).catch((error) => {
      logFailure("request", error);
      if (response.headersSent) response.destroy();
      else response.writeHead(500).end();
    });
  };
}
