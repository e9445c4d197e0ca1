import type { RequestListener, ServerResponse } from "node:http";
import { databaseAnswers } from "@/lib/install/database-answers";
import { logFailure } from "@/lib/log-failure";
import type { Handler } from "./pages";

const SECURITY_HEADERS = Object.entries({
  "content-security-policy": "frame-ancestors 'none'; object-src 'none'; base-uri 'none'; img-src 'self' data: blob:",
  "x-frame-options": "DENY",
  "x-content-type-options": "nosniff",
  // An invitation's address is a credential. `no-referrer` would also blank the Origin that server actions check.
  "referrer-policy": "same-origin",
});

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
export function router(current: () => Handlers | undefined): RequestListener {
  return (request, response) => {
    for (const [name, value] of SECURITY_HEADERS) response.setHeader(name, value);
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
