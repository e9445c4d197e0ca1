"use server";

import { asUser } from "@/app/action";
import { retryDelivery } from "@/lib/notifications/delivery/retry-delivery";

export async function retryDeliveryAction(id: string) {
  return asUser((admin) => retryDelivery(admin, id));
}
