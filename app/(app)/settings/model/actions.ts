"use server";

import { asUser } from "@/app/action";
import { tryModel } from "@/lib/model/try-model";

export async function tryModelAction() {
  return asUser(tryModel);
}
