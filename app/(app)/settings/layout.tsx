import type { ReactNode } from "react";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { TabLink, Tabs } from "@/components/ui/tabs";
import { requireUser } from "@/web/signed-in";

export default async function SettingsLayout({ children }: { children: ReactNode }) {
  await requireUser("install.configure");
  return (
    <Page>
      <div className="space-y-3 border-b pb-3">
        <PageHeader title="Settings" />
        <Tabs label="Settings" className="flex-wrap">
          <TabLink href="/settings/users">Users</TabLink>
          <TabLink href="/settings/agents">Agents</TabLink>
          <TabLink href="/settings/tools">Tools</TabLink>
          <TabLink href="/settings/policy">Policy</TabLink>
          <TabLink href="/settings/channels">Channels</TabLink>
          <TabLink href="/settings/deliveries">Deliveries</TabLink>
          <TabLink href="/settings/slack">Slack</TabLink>
          <TabLink href="/settings/model">Model</TabLink>
          <TabLink href="/settings/erasure">Erasure</TabLink>
        </Tabs>
      </div>
      {children}
    </Page>
  );
}
