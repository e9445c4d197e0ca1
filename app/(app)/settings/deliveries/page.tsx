import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { DeliveryLog } from "@/components/channels/delivery-log";
import { deliveriesHref, type LogFilters } from "@/components/channels/words";
import { isRefusal } from "@/lib/base/errors";
import { listChannels } from "@/lib/notifications/channels/list-channels";
import { listDeliveries } from "@/lib/notifications/delivery/list-deliveries";
import { requireUser } from "@/web/signed-in";

export const metadata: Metadata = { title: "Deliveries" };

export default async function DeliveriesPage({ searchParams }: { searchParams: Promise<LogFilters> }) {
  const admin = await requireUser("install.configure");
  const { channel, state, cursor } = await searchParams;
  const filters = { channel, state, cursor };
  const page = await listDeliveries(admin, filters).catch((error: unknown) => {
    // The filters are chosen from lists, so a refused one comes from a mangled address.
    if (isRefusal(error)) redirect(deliveriesHref({}));
    throw error;
  });
  return <DeliveryLog page={page} filters={filters} channels={await listChannels(admin)} />;
}
