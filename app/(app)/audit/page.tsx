import type { Metadata } from "next";
import { AuditFilters } from "@/components/audit/audit-filters";
import { AuditHistory } from "@/components/audit/audit-history";
import { readFilters, toAuditQuery } from "@/components/audit/filters";
import { VerifyDialog } from "@/components/audit/verify-dialog";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { isRefusal } from "@/lib/base/errors";
import { can } from "@/lib/base/permissions";
import { listAudit } from "@/lib/history/list";
import { withSubjects } from "@/lib/history/subjects";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Audit history" };

type SearchParams = Record<string, string | string[] | undefined>;

export default async function AuditPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const user = await requireUser("audit.read");
  const readsAll = can(user, "audit.verify");
  const filters = readFilters(await searchParams);
  const { page, errors } = await listAudit(user, toAuditQuery(filters)).then(
    async (page) => ({ page: { ...page, items: await withSubjects(page.items) }, errors: [] }),
    (error: unknown) => {
      if (isRefusal(error) && error.details.errors) return { page: null, errors: error.details.errors };
      throw error;
    },
  );

  return (
    <Page className="max-w-6xl">
      <PageHeader
        title="Audit history"
        description={
          readsAll
            ? "Who did what, and what they saw. A row’s text can be erased, and nothing else can change."
            : `Who did what, and what they saw, in the queues that you lead: ${user.leads.join(", ")}.`
        }
        actions={readsAll && <VerifyDialog />}
      />
      <AuditFilters filters={filters} errors={errors} />
      <AuditHistory filters={filters} page={page} />
    </Page>
  );
}
