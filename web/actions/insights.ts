"use server";

import { setThresholds } from "@/lib/insights/health/thresholds";
import { asUser } from "@/web/action";

export async function setThresholdsAction(thresholds: Record<string, string>) {
  return asUser((admin) => setThresholds(admin, thresholds));
}
