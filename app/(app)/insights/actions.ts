"use server";

import { asUser } from "@/app/action";
import { setThresholds } from "@/lib/insights/health/thresholds";

export async function setThresholdsAction(thresholds: Record<string, string>) {
  return asUser((admin) => setThresholds(admin, thresholds));
}
