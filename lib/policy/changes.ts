import { isDeepStrictEqual } from "node:util";
import type { NamedChanges } from "@/lib/audit/actions/policy";
import type { DryRun, PolicyDocument } from "./types";

function changesOf(before: { name: string }[], after: { name: string }[]): NamedChanges {
  const [was, now] = [before, after].map((items) => new Map(items.map((item) => [item.name, item])));
  const names = (items: { name: string }[]) => items.map(({ name }) => name);
  const kept = after.filter(({ name }) => was?.has(name));
  return {
    added: names(after.filter(({ name }) => !was?.has(name))),
    removed: names(before.filter(({ name }) => !now?.has(name))),
    changed: names(kept.filter((item) => !isDeepStrictEqual(item, was?.get(item.name)))),
    reordered: !isDeepStrictEqual(names(kept), names(before.filter(({ name }) => now?.has(name)))),
  };
}

export const policyChanges = (before: PolicyDocument, after: PolicyDocument): DryRun["changes"] => ({
  rules: changesOf(before.rules, after.rules),
  queues: changesOf(before.queues, after.queues),
});
