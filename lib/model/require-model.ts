import { Refusal } from "@/lib/base/errors";
import { runtime } from "@/lib/base/runtime";
import type { ModelSettings } from "@/lib/base/settings";

export function requireModel(): ModelSettings {
  const { model } = runtime();
  if (!model) throw new Refusal("no_model", "No model is configured. An admin can set HOLDSHORT_MODEL.");
  return model;
}
