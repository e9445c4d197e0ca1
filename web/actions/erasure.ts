"use server";

import { erase } from "@/lib/erasure/erase";
import { asUser } from "@/web/action";

export async function previewErasureAction(match: string) {
  return asUser((admin) => erase(admin, { match, dry_run: true }));
}

export async function eraseAction(match: string, atMost: number) {
  return asUser((admin) => erase(admin, { match, at_most: atMost }));
}
