"use server";

import { applyPolicy } from "@/lib/policy/apply";
import { validatePolicy } from "@/lib/policy/validate";
import { reviewAsTest } from "@/lib/reviews/queries/as-test";
import { dryRunPolicy } from "@/lib/reviews/queries/dry-run";
import { placeRule } from "@/lib/reviews/queries/place-rule";
import { asUser } from "@/web/action";

export async function validatePolicyAction(source: string) {
  return asUser((admin) => validatePolicy(admin, source));
}

export async function dryRunPolicyAction(source: string) {
  return asUser((admin) => dryRunPolicy(admin, source));
}

export async function placeRuleAction(source: string, index: number) {
  return asUser((admin) => placeRule(admin, source, index));
}

export async function applyPolicyAction(source: string, basedOn: number) {
  return asUser((admin) => applyPolicy(admin, source, basedOn));
}

export async function reviewAsTestAction(id: string) {
  return asUser((admin) => reviewAsTest(admin, id));
}
