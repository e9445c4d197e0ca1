import { itemsWith, runBatched } from "@/db/batch";
import type { Queryable } from "@/db/client";
import { toStoredText } from "@/db/columns";
import { truncate } from "@/lib/base/text";
import { type ChannelRow, decryptSecrets, driverOf } from "@/lib/notifications/channels/read-channels";
import { withoutSecrets } from "@/lib/notifications/channels/settings";
import type { Result, Sending } from "@/lib/notifications/driver";
import type { EventNotice, HeadNotice, Notice } from "@/lib/notifications/types";

const TIME_LIMIT_MS = 45_000;
export const MAX_ERROR_LENGTH = 300;

type Attempt = Pick<Sending<unknown, unknown>, "deliveryId" | "recipient" | "memory"> & {
  notice: Notice | EventNotice | HeadNotice;
};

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
    secrets = decryptSecrets(channel);
    const settings = driver.settings.parse({ ...channel.settings, ...secrets });
    const { notice } = what;
    const sending = { ...what, channel: { id, name, agent }, settings, signal };
    const skipped = { status: "skipped", reason: `It takes no ${notice.type}s.` } as const;
    if (notice.type === "head") return driver.heads?.send(notice, settings, signal) ?? skipped;
    if (notice.type === "event") return driver.events?.send({ ...sending, notice }) ?? skipped;
    return driver.send({ ...sending, notice });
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

const NOTE_HEALTH = `
  with item as (select * from ${itemsWith("id uuid, error text")}),
  latest as (select distinct on (id) id, error from item order by id, ordinality desc)
  update channels set last_error = error,
    last_delivered_at = case when error is null then now() else last_delivered_at end,
    failing_since = case when error is not null then coalesce(failing_since, now()) end
  from latest where channels.id = latest.id`;

/** Records on the channel how its latest attempt went. */
export async function noteHealth(db: Queryable, id: string, result: Result<unknown>): Promise<void> {
  if (result.status === "skipped") return;
  await runBatched(db, NOTE_HEALTH, { id, error: "error" in result ? toStoredText(result.error) : null });
}
