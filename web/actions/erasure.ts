"use server";

import { erase } from "@/lib/erasure/erase";
import { asUser } from "@/web/action";

export async function eraseAction(match: string, dryRun: boolean) {
  return asUser((admin) => erase(admin, { match, dry_run: dryRun }));
}
