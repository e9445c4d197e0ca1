import { Download } from "lucide-react";
import type { Metadata } from "next";
import { requireUser } from "@/app/session";
import { AuditFilters } from "@/components/audit/audit-filters";
import { AuditHistory } from "@/components/audit/audit-history";
import { exportHref, readFilters, toAuditQuery } from "@/components/audit/filters";
import { VerifyDialog } from "@/components/audit/verify-dialog";
import { buttonClass } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { listAudit } from "@/lib/audit/list";
import { isRefusal } from "@/lib/errors";

export const metadata: Metadata = { title: "Audit history" };

const FORMATS = [
  ["csv", "CSV"],
  ["jsonl", "JSON Lines"],
] as const;

type SearchParams = Record<string, string | string[] | undefined>;

export default async function AuditPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const user = await requireUser("audit.read");
  const filters = readFilters(await searchParams);
  const { page, errors } = await listAudit(user, toAuditQuery(filters)).then(
    (page) => ({ page, errors: [] }),
    (error: unknown) => {
      if (isRefusal(error) && error.details.errors) return { page: null, errors: error.details.errors };
      throw error;
    },
  );

  return (
    <Page className="max-w-6xl">
      <PageHeader
        title="Audit history"
        description="Who did what, and what they saw. Rows can be neither changed nor removed."
        actions={
          <>
            <VerifyDialog />
            {page &&
              FORMATS.map(([format, label]) => (
                <a key={format} href={exportHref(filters, format)} download className={buttonClass()}>
                  <Download aria-hidden />
                  <span className="sr-only">Export these rows as </span>
                  {label}
                </a>
              ))}
          </>
        }
      />
      <AuditFilters filters={filters} errors={errors} />
      <AuditHistory filters={filters} page={page} />
    </Page>
  );
}
