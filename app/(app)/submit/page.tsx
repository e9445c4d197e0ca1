import { Bot } from "lucide-react";
import type { Metadata } from "next";
import { SubmitForm } from "@/components/submit/submit-form";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { listAgentNames } from "@/lib/agents/list-names";
import { MAX_BODY_BYTES } from "@/lib/base/limits";
import { can } from "@/lib/base/permissions";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Post a payload" };

export default async function SubmitPage() {
  const user = await requireUser("review.submit");
  const agents = await listAgentNames();
  return (
    <Page className="max-w-3xl">
      <PageHeader
        title="Post a payload"
        description="Create a review on behalf of an agent that could not post it. The audit history records it under your name."
      />
      {agents.length > 0 ? (
        <SubmitForm agents={agents} maxBytes={MAX_BODY_BYTES} />
      ) : (
        <EmptyState
          icon={Bot}
          title="There are no agents yet"
          className="rounded-lg border"
          action={can(user, "install.configure") && <ButtonLink href="/settings/agents">Create an agent</ButtonLink>}
        >
          Every review belongs to an agent, and an admin creates agents in the settings.
        </EmptyState>
      )}
    </Page>
  );
}
