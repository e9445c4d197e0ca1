import { createHmac, randomBytes } from "node:crypto";
import { z } from "zod";
import { startReceiver } from "./notifications";

const BOT_TOKEN = "xoxb-sample-token";
const CONVERSATION = "C0SAMPLE";
export const WORKSPACE = "T0SAMPLE";
const WEBHOOK_PATH = "/services/T0SAMPLE/B0SAMPLE/sample-secret";

const plain = (max) =>
  z.strictObject({ type: z.literal("plain_text"), text: z.string().min(1).max(max), emoji: z.boolean() });
const text = plain(3000).or(
  z.strictObject({ type: z.literal("mrkdwn"), text: z.string().min(1).max(3000), verbatim: z.boolean() }),
);
const holding = (type, element, max) =>
  z.strictObject({ type: z.literal(type), elements: z.array(element).min(1).max(max) });
const button = z.strictObject({
  type: z.literal("button"),
  text: plain(75),
  action_id: z.string().max(255),
  value: z.string().max(2000),
  style: z.enum(["primary", "danger"]).optional(),
});
const literal = z.strictObject({ type: z.literal("text"), text: z.string().min(1) });
const block = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("section"), text }),
  holding("context", text, 10),
  holding("actions", button, 25),
  holding("rich_text", holding("rich_text_preformatted", literal, 50), 50),
]);

/** The text objects of a message, in order. */
export const textsOf = (node) =>
  typeof node.text === "string" && node.type
    ? [node]
    : [node.text, ...(node.blocks ?? node.elements ?? [])]
        .filter((child) => typeof child === "object")
        .flatMap(textsOf);

export const wordsOf = (message) =>
  textsOf(message)
    .map(({ text }) => text)
    .join("\n");

export const buttonsOf = (message) => message.blocks.find(({ type }) => type === "actions")?.elements ?? [];

/** Slack's error for a message that breaks its limits, or null. */
export function faultIn(message) {
  if (!message.text && !message.blocks) return "no_text";
  if (message.text?.length > 4000) return "msg_too_long";
  if (!z.array(block).max(50).optional().safeParse(message.blocks).success) return "invalid_blocks";
  return wordsOf(message).length > 12_000 ? "msg_blocks_too_long" : null;
}

export const sign = (secret, body, timestamp = Math.floor(Date.now() / 1000)) => ({
  "x-slack-request-timestamp": String(timestamp),
  "x-slack-signature": `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`,
});

/** Slack on loopback, for the calling test: an incoming webhook, two methods of the Web API, and response URLs. */
export async function startSlack() {
  const messages = [];
  const responses = [];
  const signingSecret = randomBytes(16).toString("hex");
  const hasRichText = ({ blocks = [] }) => blocks.some(({ type }) => type === "rich_text");
  let posted = 0;

  function add(message) {
    posted += 1;
    messages.push({ ...message, channel: CONVERSATION, ts: `1700000000.${String(posted).padStart(6, "0")}` });
    return messages.at(-1);
  }

  function callMethod(method, headers, args) {
    if (headers.authorization !== `Bearer ${BOT_TOKEN}`) return "invalid_auth";
    if (args.channel !== CONVERSATION) return "channel_not_found";
    const fault = faultIn(args);
    if (fault) return fault;
    if (method === "chat.postMessage") return add(args);
    if (method !== "chat.update") return "unknown_method";
    const message = messages.find(({ ts }) => ts === args.ts);
    if (!message) return "message_not_found";
    return hasRichText(message) && !hasRichText(args) ? "block_mismatch" : Object.assign(message, args);
  }

  function answer({ path, headers, body }) {
    const args = JSON.parse(body);
    if (path.startsWith("/api/")) {
      const result = callMethod(path.slice("/api/".length), headers, args);
      return {
        body:
          typeof result === "string"
            ? { ok: false, error: result }
            : { ok: true, channel: result.channel, ts: result.ts },
      };
    }
    if (path.startsWith("/actions/")) responses.push(args);
    else if (path !== WEBHOOK_PATH) return { status: 404, body: "no_service" };
    else if (faultIn(args)) return { status: 400, body: faultIn(args) };
    else add(args);
    return { body: "ok" };
  }

  const server = await startReceiver(answer);
  return {
    ...server,
    /** As the channel shows them now, oldest first. */
    messages,
    /** What was sent to response URLs. */
    responses,
    webhook: { url: server.url + WEBHOOK_PATH },
    app: {
      api_url: `${server.url}/api`,
      bot_token: BOT_TOKEN,
      conversation: CONVERSATION,
      signing_secret: signingSecret,
    },
    /** The request that Slack makes when a member presses a button. `rest` is laid over its payload. */
    press(member, { action_id, value }, rest = {}) {
      const payload = {
        type: "block_actions",
        team: { id: WORKSPACE, domain: "sample" },
        user: { id: member, username: "sample", team_id: WORKSPACE },
        response_url: `${server.url}/actions/${WORKSPACE}/1/sample`,
        actions: [{ type: "button", block_id: "b1", action_id, value, action_ts: "1700000001.000001" }],
        ...rest,
      };
      const body = new URLSearchParams({ payload: JSON.stringify(payload) }).toString();
      const headers = { "content-type": "application/x-www-form-urlencoded", ...sign(signingSecret, body) };
      return { method: "POST", headers, body };
    },
  };
}
