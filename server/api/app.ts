import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import type { Access, Caller } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { runtime } from "@/lib/base/runtime";
import { authenticate } from "@/lib/credentials/authenticate";
import { spendRequest } from "@/lib/credentials/rate-limit";
import { INTERACTIONS_PATH } from "@/lib/notifications/drivers/slack/manifest";
import { recheckAfterSlowBody } from "@/server/api/base/body";
import { json } from "@/server/api/base/endpoint";
import { adminEndpoints } from "./admin";
import { agentEndpoints } from "./agents";
import { auditEndpoints } from "./audit";
import { decidingEndpoints } from "./deciding";
import { eventEndpoints } from "./events";
import { insightEndpoints } from "./insights";
import { openApiDocument } from "./openapi";
import { errorReply, problem } from "./problem";
import { resumingEndpoints } from "./resuming";
import { reviewEndpoints } from "./reviews";
import { send } from "./send";
import { sessionEndpoints } from "./sessions";
import { slackInteraction } from "./slack";
import { triageEndpoints } from "./triage";

const BASE_PATH = "/api/v1";
const endpoints = [
  ...reviewEndpoints,
  ...decidingEndpoints,
  ...triageEndpoints,
  ...sessionEndpoints,
  ...resumingEndpoints,
  ...agentEndpoints,
  ...eventEndpoints,
  ...auditEndpoints,
  ...insightEndpoints,
  ...adminEndpoints,
];

async function identify(header: string | undefined): Promise<Access> {
  const credential = /^Bearer +(\S+)$/i.exec(header ?? "")?.[1];
  if (!credential)
    throw new Refusal("unauthenticated", "Send an agent key or a personal token as `Authorization: Bearer`.");
  const hash = digest(credential);
  const caller = await authenticate(credential, hash);
  if (!caller) throw new Refusal("unauthenticated", "This key or token is unknown, or no longer valid.");
  spendRequest(hash);
  return { caller, credential: hash };
}

type Env = { Bindings: Partial<HttpBindings>; Variables: { caller?: Caller } };

export const api = new Hono<Env>().basePath(BASE_PATH);

let document: ReturnType<typeof openApiDocument> | undefined;
api.get("/openapi.json", ({ env }) => {
  document ??= openApiDocument(endpoints, runtime().publicUrl + BASE_PATH);
  return send(env, json(document));
});

api.post(INTERACTIONS_PATH, (context) => slackInteraction(context.req.raw));

const routeOf = (path: string) => path.replace(/{(\w+)}/g, ":$1");

for (const { method, path, handle } of endpoints) {
  api.on(method, routeOf(path), async (context) => {
    const access = await identify(context.req.header("authorization"));
    context.set("caller", access.caller);
    recheckAfterSlowBody(context.req.raw, access);
    const { req } = context;
    const params: Record<string, string> = req.param();
    return send(
      context.env,
      await handle({ request: req.raw, id: params.id ?? "", params, query: req.query(), ...access }),
    );
  });
}

/** Says which methods a path takes. It is apart from `api`, where a second handler for a path would slow every request. */
const unmatched = new Hono<Env>().basePath(BASE_PATH);

for (const path of new Set(endpoints.map((endpoint) => endpoint.path))) {
  const methods = endpoints.filter((endpoint) => endpoint.path === path).map(({ method }) => method.toUpperCase());
  const allow = methods.join(", ");
  unmatched.all(routeOf(path), ({ env }) =>
    send(env, problem(405, "method_not_allowed", `This route takes ${allow}.`, {}, { allow })),
  );
}
unmatched.notFound(({ env }) =>
  send(env, problem(404, "not_found", `There is no such route. ${BASE_PATH}/openapi.json lists them.`)),
);

api.notFound(({ req, env }) => unmatched.fetch(req.raw, env));
api.onError(async (error, context) =>
  send(context.env, await errorReply(error, context.req.raw, context.get("caller"))),
);
