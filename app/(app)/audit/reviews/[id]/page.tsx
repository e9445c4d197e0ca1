import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { PrintableRecord } from "@/components/audit/printable-record";
import { isRefusal } from "@/lib/base/errors";
import { readRecord } from "@/lib/history/read-record";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Record of a review" };

export default async function RecordPage({ params }: { params: Promise<{ id: string }> }) {
  const user = await requireUser("audit.read");
  const record = await readRecord(user, (await params).id).catch((error: unknown) => {
    if (isRefusal(error) && error.code === "not_found") notFound();
    throw error;
  });
  return <PrintableRecord record={record} reader={user.email} />;
}
