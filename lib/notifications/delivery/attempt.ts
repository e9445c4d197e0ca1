import { eq, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { channels } from "@/db/schema";
import { truncate } from "@/lib/base/text";
import { type ChannelRow, driverOf, secretsOf } from "@/lib/notifications/channels/read-channels";
import { withoutSecrets } from "@/lib/notifications/channels/settings";
import type { Result, Sending } from "@/lib/notifications/driver";
import type { HeadNotice, Notice } from "@/lib/notifications/types";

const TIME_LIMIT_MS = 45_000;
export const MAX_ERROR_LENGTH = 300;

type Attempt = Pick<Sending<unknown, unknown>, "deliveryId" | "recipient" | "memory"> & { notice: Notice | HeadNotice };

/** Calls the channel's driver. It never throws, ends even if the driver does not, and returns no secret. */
export async function attempt(channel: ChannelRow, what: Attempt, stopping?: AbortSignal): Promise<Result<unknown>> {
  const limit = new AbortController();
  const abort = () => limit.abort();
  const timer = setTimeout(abort, TIME_LIMIT_MS);
  stopping?.addEventListener("abort", abort);
  const { signal } = limit;
  const abandoned = new Promise<Result>((resolve) => {
    signal.onabort = () => resolve({ status: "retry", error: `No answer within ${TIME_LIMIT_MS / 1000} s.` });
  });

  let secrets: Record<string, string> = {};
  const send = async (): Promise<Result<unknown>> => {
    stopping?.throwIfAborted();
    const { id, name, agent } = channel;
    const driver = driverOf(channel);
    secrets = secretsOf(channel);
    const settings = driver.settings.parse({ ...channel.settings, ...secrets });
    const { notice } = what;
    if (notice.type !== "head") return driver.send({ ...what, notice, channel: { id, name, agent }, settings, signal });
    return driver.heads?.send(notice, settings, signal) ?? { status: "skipped", reason: "It takes no heads." };
  };
  const result = await Promise.race([send(), abandoned]).catch(
    (error): Result => ({ status: "retry", error: error instanceof Error ? error.message : String(error) }),
  );
  clearTimeout(timer);
  stopping?.removeEventListener("abort", abort);

  if (!("error" in result)) return result;
  const error = withoutSecrets(result.error, Object.values(secrets)).replace(/\s+/g, " ");
  return { ...result, error: truncate(error, MAX_ERROR_LENGTH) };
}

export function detailOf(result: Result<unknown>): string | null {
  if (result.status === "delivered") return null;
  return result.status === "skipped" ? result.reason : result.error;
}

/** Records on the channel how its latest attempt went, and returns it as it is now, locked. */
export async function noteHealth(
  tx: Transaction,
  id: string,
  result: Result<unknown>,
): Promise<ChannelRow | undefined> {
  if (result.status === "skipped") return undefined;
  const health =
    result.status === "delivered"
      ? { lastDeliveredAt: sql`now()`, failingSince: null, lastError: null }
      : { failingSince: sql`coalesce(failing_since, now())`, lastError: result.error };
  const [channel] = await tx.update(channels).set(health).where(eq(channels.id, id)).returning();
  return channel;
}
