import type { Metadata } from "next";
import { Channels } from "@/components/channels/channels";
import { listChannelChoices, listChannels } from "@/lib/notifications/channels/list-channels";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Channels" };

export default async function ChannelsPage() {
  const admin = await requireUser("install.configure");
  const [channels, choices] = await Promise.all([listChannels(admin), listChannelChoices(admin)]);
  return <Channels channels={channels} choices={choices} />;
}
