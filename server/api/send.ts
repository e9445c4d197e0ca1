import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Reply } from "@/server/api/base/endpoint";

/** Text goes straight to the socket where there is one: making and reading a `Response` costs more than a query. */
export function send(bindings: Partial<HttpBindings> | undefined, { status, headers, body }: Reply): Response {
  if (!bindings?.outgoing || typeof body !== "string") return new Response(body, { status, headers });
  const bytes = Buffer.from(body);
  bindings.outgoing.writeHead(status, { "content-length": bytes.length, ...headers }).end(bytes);
  return RESPONSE_ALREADY_SENT;
}
