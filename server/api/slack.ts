import { readBytes } from "@/server/api/base/body";
import { interact } from "@/server/slack/interact";

/** Slack's signature is this route's credential. Only Slack calls it, so the OpenAPI document leaves it out. */
export async function slackInteraction(request: Request): Promise<Response> {
  await interact({
    timestamp: request.headers.get("x-slack-request-timestamp") ?? "",
    signature: request.headers.get("x-slack-signature") ?? "",
    body: await readBytes(request),
  });
  return new Response(null, { status: 200 });
}
