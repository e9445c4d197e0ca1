import type { Metadata } from "next";
import { GrantList } from "@/components/runs/grant-list";
import { StoppedRuns } from "@/components/runs/stopped-runs";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/base/permissions";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Grants" };

export default async function GrantsPage() {
  const mayDecide = can(await requireUser("review.follow"), "review.decide");
  return (
    <Page className="max-w-4xl">
      <PageHeader title="Grants" description="What people have approved in advance, each for one run of one agent." />
      <GrantList mayDecide={mayDecide} />
      <StoppedRuns mayDecide={mayDecide} />
    </Page>
  );
}
