// nodemailer can fetch tokens too, but it has no client credentials flow, and would not check the address.
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { processState } from "@/lib/base/runtime";
import type { Result } from "@/lib/notifications/driver";
import { post, resultOf } from "@/lib/notifications/post";
import type { SmtpSettings } from "./settings";

/** Taken off a token's life, so that none runs out during a send. */
const MARGIN_SECONDS = 60;

const granted = z.object({ access_token: z.string().min(1), expires_in: z.coerce.number().catch(0) });

const tokens = () => processState("mail access tokens", () => new LRUCache<string, string>({ max: 100 }));

const keyOf = (settings: SmtpSettings) => digest(JSON.stringify(settings));

function readGranted(body: string) {
  try {
    return granted.parse(JSON.parse(body));
  } catch {
    return null;
  }
}

export const forgetAccessToken = (settings: SmtpSettings): void => void tokens().delete(keyOf(settings));

export const hasAccessToken = (settings: SmtpSettings): boolean => tokens().has(keyOf(settings));

/** A token for the mail server, or why there is none. */
export async function accessTokenFor(settings: SmtpSettings, signal: AbortSignal): Promise<string | Result> {
  const kept = tokens().get(keyOf(settings));
  if (kept) return kept;
  const { token_url = "", client_id = "", client_secret = "", scope, refresh_token } = settings;
  const form = new URLSearchParams({
    grant_type: refresh_token ? "refresh_token" : "client_credentials",
    client_id,
    client_secret,
    ...(scope && { scope }),
    ...(refresh_token && { refresh_token }),
  });
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const reply = await post(token_url, { body: form.toString(), headers, signal });
  const result = resultOf(reply);
  if ("error" in result) return { ...result, error: `No OAuth2 token was given. ${result.error}` };
  const token = reply.answered && readGranted(reply.body);
  if (!token) return { status: "failed", error: "The OAuth2 token address answered with no access token." };
  const ttl = Math.floor((token.expires_in - MARGIN_SECONDS) * 1000);
  if (ttl > 0) tokens().set(keyOf(settings), token.access_token, { ttl });
  return token.access_token;
}
