import { z } from "zod";
import type { Result } from "@/lib/notifications/driver";
import { post, resultOf } from "@/lib/notifications/post";

export const appSettings = z.object({
  bot_token: z.string().regex(/^xoxb-[\w-]+$/, "A bot token starts with xoxb-"),
  conversation: z.string().regex(/^#?[^\s#]{1,80}$/, "Enter a channel's ID, such as C0123ABCD, or its name"),
  signing_secret: z.string().min(16, "This is too short for a signing secret").optional(),
  api_url: z.string(),
});
export type AppSettings = z.output<typeof appSettings>;

/** Where a message is. */
export interface Posted {
  channel: string;
  ts: string;
}

const answer = z.discriminatedUnion("ok", [
  z.object({ ok: z.literal(true), channel: z.string(), ts: z.string() }),
  z.object({ ok: z.literal(false), error: z.string() }),
]);

/** Errors that pass by themselves. */
const PASSING = new Set([
  "ratelimited",
  "rate_limited",
  "internal_error",
  "fatal_error",
  "update_failed",
  "service_unavailable",
  "request_timeout",
  "org_login_required",
  "team_added_to_org",
  "external_channel_migrating",
]);

const ADVICE = new Map([
  ["not_in_channel", "Invite the app to the channel with /invite."],
  ["channel_not_found", "Check the channel's ID, and invite the app if the channel is private."],
  ["is_archived", "The channel is archived."],
  ["invalid_auth", "Check the bot token."],
  ["token_revoked", "Install the app again, and enter its new token."],
  ["account_inactive", "Install the app again, and enter its new token."],
  ["missing_scope", "Give the app the chat:write scope, and install it again."],
]);

export function readJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Slack reports most failures with status 200. `code` is its name for the failure. */
export async function callSlack(
  { settings, signal }: { settings: AppSettings; signal: AbortSignal },
  method: "chat.postMessage" | "chat.update",
  args: object,
): Promise<{ result: Result<Posted>; code?: string }> {
  const reply = await post(`${settings.api_url.replace(/\/$/, "")}/${method}`, {
    body: JSON.stringify(args),
    headers: { authorization: `Bearer ${settings.bot_token}`, "content-type": "application/json; charset=utf-8" },
    signal,
  });
  const result = resultOf(reply);
  if (result.status !== "delivered" || !reply.answered) return { result };

  const { data } = answer.safeParse(readJson(reply.body));
  if (!data) return { result: { status: "failed", error: "The answer was not Slack's. Check the API address." } };
  if (data.ok) return { result: { status: "delivered", memory: { channel: data.channel, ts: data.ts } } };
  const error = `Slack answered ${data.error}. ${ADVICE.get(data.error) ?? ""}`.trim();
  return {
    code: data.error,
    result: PASSING.has(data.error)
      ? { status: "retry", error, afterMs: reply.retryAfterMs }
      : { status: "failed", error },
  };
}
