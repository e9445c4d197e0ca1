"use server";

import { asUser } from "@/app/action";
import { tryModel } from "@/lib/model/summaries/try-model";

export async function tryModelAction() {
  return asUser(tryModel);
}
