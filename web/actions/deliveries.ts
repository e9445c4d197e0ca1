"use server";

import { retryDelivery } from "@/lib/notifications/delivery/retry-delivery";
import { asUser } from "@/web/action";

export async function retryDeliveryAction(id: string) {
  return asUser((admin) => retryDelivery(admin, id));
}
