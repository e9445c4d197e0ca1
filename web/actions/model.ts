"use server";

import { tryModel } from "@/lib/model/summaries/try-model";
import { asUser } from "@/web/action";

export async function tryModelAction() {
  return asUser(tryModel);
}
