import { Refusal } from "@/lib/base/errors";
import { logFailure } from "@/lib/base/log-failure";
import { runtime } from "@/lib/base/runtime";
import { openChannels } from "@/lib/notifications/channels/read-channels";
import { slackApp } from "@/lib/notifications/drivers/slack/app-driver";
import { escaped, posting } from "@/lib/notifications/drivers/slack/blocks";
import { readJson } from "@/lib/notifications/drivers/slack/web-api";
import { post, resultOf } from "@/lib/notifications/post";
import { answerClick, click } from "./click";
import { isOwnSlack, isSignedWith, type Signed } from "./trust";

/** Slack shows an error unless it is answered within three seconds. */
const PATIENCE_MS = 2000;

async function tellPrivately(apiUrls: string[], responseUrl: string, words: string): Promise<void> {
  const { log } = runtime();
  if (!apiUrls.some((apiUrl) => isOwnSlack(apiUrl, responseUrl))) return log.warn("slack.foreign_response_url");
  const message = { ...posting({ text: escaped(words) }), response_type: "ephemeral", replace_original: false };
  const { status } = resultOf(await post(responseUrl, { body: JSON.stringify(message) }));
  if (status !== "delivered") log.warn("slack.response_failed");
}

/** Resolves when Slack should be answered: once a click is decided, or sooner if that takes too long. */
export async function interact(request: Signed): Promise<void> {
  const apps = (await openChannels(runtime().db, slackApp)).filter(
    ({ settings: { signing_secret } }) => signing_secret && isSignedWith(signing_secret, request),
  );
  if (!apps.length) throw new Refusal("unauthenticated", "No Slack channel's secret signed this, or it is too old.");

  const payload = new URLSearchParams(Buffer.from(request.body).toString()).get("payload") ?? "";
  const { data: pressed } = click.safeParse(readJson(payload));
  if (!pressed) return;

  const channelIds = apps.map(({ id }) => id);
  const apiUrls = apps.map(({ settings }) => settings.api_url);
  await new Promise<void>((acknowledge) => {
    const timer = setTimeout(acknowledge, PATIENCE_MS);
    answerClick(pressed, channelIds)
      .then(async (words) => {
        clearTimeout(timer);
        acknowledge();
        if (words) await tellPrivately(apiUrls, pressed.response_url, words);
      })
      .catch((error) => logFailure("Slack response", error));
  });
}
