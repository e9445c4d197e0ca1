import { readFileSync } from "node:fs";
import { join } from "node:path";
import { closeRuntime, openRuntime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { addChannel } from "@/lib/notifications/channels/save-channel";
import { type Install, unique } from "./server";

/** Gives a running install a webhook, which no command can do, and returns its signing secret. */
export async function addWebhook({ databaseUrl, dataFolder }: Install, url: string): Promise<string | undefined> {
  const secret = readFileSync(join(dataFolder, "secret"), "utf8").trim();
  openRuntime({ databaseUrl: String(databaseUrl), secret, publicUrl: url, rateLimit: 1 });
  const channel = { name: unique("Sample receiver"), settings: { url } };
  const { generated } = await addChannel(COMMAND_LINE, "webhook", channel).finally(closeRuntime);
  return generated[0]?.value;
}
