import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import type { Endpoint } from "@/server/api/base/endpoint";
import { problem } from "@/server/api/base/shapes";

function refusalsOf({ path, request, refusals = {} }: Endpoint): RouteConfig["responses"] {
  const codes: Record<number, (string | false | undefined)[]> = {
    400: [request?.body && "invalid_json"],
    401: ["unauthenticated"],
    403: ["forbidden"],
    404: [path.includes("{") && "not_found"],
    409: [],
    410: [],
    413: [request?.body && "too_large"],
    422: [(request?.body || request?.query || request?.params) && "invalid_request", request?.body && "too_deep"],
    429: ["rate_limited"],
    500: ["internal_error"],
    503: ["unavailable"],
  };
  const responses = Object.entries(codes).flatMap(([status, common]) => {
    const description = [...common, refusals[Number(status)]].filter(Boolean).join(", ");
    return description ? [[status, { description, content: { "application/problem+json": { schema: problem } } }]] : [];
  });
  return Object.fromEntries(responses);
}

export function openApiDocument(endpoints: Endpoint[], serverUrl: string) {
  const described = new OpenAPIHono();
  const registry = described.openAPIRegistry;
  registry.registerComponent("securitySchemes", "bearer", {
    type: "http",
    scheme: "bearer",
    description: "An agent key or a personal token.",
  });
  for (const endpoint of endpoints) {
    const { tag, handle: _handle, refusals: _refusals, responses, ...route } = endpoint;
    registry.registerPath({ ...route, tags: [tag], responses: { ...responses, ...refusalsOf(endpoint) } });
  }
  return described.getOpenAPI31Document({
    openapi: "3.1.0",
    info: {
      title: "Holdshort",
      version: "1",
      description: "An agent pauses, a person decides, and the agent resumes once with exactly what was decided.",
      license: { name: "MIT" },
    },
    servers: [{ url: serverUrl }],
    security: [{ bearer: [] }],
  });
}
