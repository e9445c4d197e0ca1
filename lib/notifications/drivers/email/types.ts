import type { Level } from "@/db/types";

/** What one user wants to be emailed about. */
export interface EmailChoices {
  /** The lowest priority of a new, reopened or moved review. Null for none. */
  new_from: Level | null;
  reminders: boolean;
  escalations: boolean;
}
