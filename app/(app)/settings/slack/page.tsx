import type { Metadata } from "next";
import { SlackApp } from "@/components/settings/slack-app";
import { SlackMembers } from "@/components/settings/slack-members";
import { listUsers } from "@/lib/accounts/list-users";
import { runtime } from "@/lib/base/runtime";
import { listMembers } from "@/lib/notifications/channels/slack-members";
import { appManifest } from "@/lib/notifications/drivers/slack/manifest";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Slack" };

export default async function SlackPage() {
  const admin = await requireUser("install.configure");
  const [members, users] = await Promise.all([listMembers(admin), listUsers(admin)]);
  const emails = users.filter(({ status }) => status !== "disabled").map(({ email }) => email);
  const { publicUrl } = runtime();
  return (
    <>
      <SlackMembers members={members} emails={emails} />
      <SlackApp manifest={appManifest(publicUrl)} publicUrl={publicUrl} />
    </>
  );
}
