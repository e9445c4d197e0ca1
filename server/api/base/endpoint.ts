import type { RouteConfig } from "@hono/zod-openapi";
import type { Access } from "@/lib/base/actors";
import { serialize } from "@/lib/base/json/serialize";

export interface Call extends Access {
  request: Request;
  /** The `{id}` in the path. */
  id: string;
  /** Each `{name}` in the path, decoded. */
  params: Record<string, string>;
  query: Record<string, string>;
}

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: BodyInit;
}

/** One route: how it is documented, and what it does. Checking the input is left to the function in lib/. */
export interface Endpoint extends Pick<RouteConfig, "path" | "operationId" | "summary" | "description" | "request"> {
  method: "get" | "post" | "put" | "patch" | "delete";
  tag: string;
  responses: RouteConfig["responses"];
  /** By status, the codes of the refusals that are its own. Those common to all routes are added. */
  refusals?: Record<number, string>;
  handle(call: Call): Promise<Reply>;
}

export const reply = (body: BodyInit, status: number, headers: Record<string, string>): Reply => ({
  status,
  headers: { "cache-control": "no-store", "x-content-type-options": "nosniff", ...headers },
  body,
});

export const json = (value: unknown, status = 200): Reply =>
  reply(serialize(value), status, { "content-type": "application/json" });
