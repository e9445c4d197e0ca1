import type { QueueView } from "@/lib/reviews/types";

export const VIEW_NAMES: Record<QueueView, string> = {
  open: "Open",
  mine: "Mine",
  due: "Due soon",
  escalated: "Escalated",
  unknown: "Outcome unknown",
  halted: "Halted",
  closed: "Closed",
  all: "All",
};
