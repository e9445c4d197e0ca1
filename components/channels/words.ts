import { KIND_NAMES } from "@/components/labels/kind-words";
import type { Tone } from "@/components/ui/tone";
import type { DeliveryState, Filter, ListedDelivery } from "@/lib/notifications/types";
import type { Level } from "@/lib/reviews/types";

export const PRIORITY_NAMES: Record<Level, string> = {
  critical: "Critical",
  high: "High",
  medium: "Medium",
  low: "Low",
};

export const STATES: Record<DeliveryState, { label: string; tone: Tone }> = {
  queued: { label: "Queued", tone: "info" },
  retrying: { label: "Retrying", tone: "warning" },
  delivered: { label: "Delivered", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  gathered: { label: "In a digest", tone: "neutral" },
  dropped: { label: "Dropped", tone: "neutral" },
};

const REASONS: Record<ListedDelivery["reason"] | "invitation" | "reset", string> = {
  arrived: "Needs a person",
  reopened: "Reopened",
  escalated: "Escalated",
  moved: "Moved to another queue",
  reminder: "Reminder",
  ended: "Ended",
  changed: "Changed",
  digest: "Digest",
  head: "Audit head",
  test: "Test",
  alert: "Health alert",
  invitation: "Invitation",
  reset: "Reset link",
};

/** A program's notices go by the names that it knows them by. */
export const noticeName = ({ reason, action }: ListedDelivery): string =>
  (reason === "changed" && action) || REASONS[reason];

export function describeFilter({ agent, queues, priorities, kinds }: Filter): string[] {
  const parts = [
    agent && `Agent: ${agent}`,
    queues.length > 0 && `Queue: ${queues.join(", ")}`,
    priorities.length > 0 && `Priority: ${priorities.join(", ")}`,
    kinds.length > 0 && `Kind: ${kinds.map((kind) => KIND_NAMES[kind].toLowerCase()).join(", ")}`,
  ].filter((part) => typeof part === "string");
  return parts.length ? parts : ["All reviews"];
}

export type LogFilters = Partial<Record<"channel" | "state" | "cursor", string>>;

export function deliveriesHref(filters: LogFilters): string {
  const query = String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)));
  return query ? `/settings/deliveries?${query}` : "/settings/deliveries";
}
