import { plural } from "@/lib/base/text";
import type { Erasure, Place } from "./types";

export const PLACE_NAMES: Record<Place, string> = {
  payload: "payload",
  outcome: "result",
  review: "summary or notes",
  ids: "ids",
  history: "audit history",
  model: "model's replies",
  deliveries: "deliveries",
};

/** One sentence for each place in which the text stays. That about open reviews is last, so that their list can follow. */
export function describeKept({ open, kept: { audit_rows, tools, stops, policy_versions } }: Erasure): string[] {
  return [
    audit_rows > 0 &&
      `It stays in ${plural(audit_rows, "audit row")} that cannot change, because 0.1.0 wrote the text there or it is part of a name or a setting.`,
    tools > 0 &&
      `It stays in the description or schema of ${plural(tools, "registered tool")}, which only its agent can change.`,
    stops > 0 && `It stays in the id of ${plural(stops, "stopped run")}, until each is started again.`,
    policy_versions.length > 0 &&
      `It stays in the policy, whose versions cannot change: ${policy_versions.join(", ")}.`,
    open > 0 && `It stays in ${plural(open, "open review")}. Decide, settle or lift each, and erase again.`,
  ].filter((sentence) => sentence !== false);
}

export function describeErasure({ dry_run, purged, other_records }: Erasure): string {
  if (purged + other_records === 0) return "There is nothing to erase.";
  const others =
    other_records > 0
      ? `, and ${dry_run ? "take" : "took"} the text out of ${plural(other_records, "other record")}`
      : "";
  return `${dry_run ? "This would purge" : "This purged"} ${plural(purged, "review")}${others}.`;
}
