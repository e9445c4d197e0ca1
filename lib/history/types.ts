import type { AuditRow } from "@/lib/audit/types";
import type { JsonText, Review } from "@/lib/reviews/types";

/** The review that a row is about. Its title is that of the call as the row left it. */
export interface Subject {
  number: number;
  agent: string;
  title: string;
}

export type TitledRow = AuditRow & { subject: Subject | null };

/** A review's masked arguments at each of its versions, by their digest. A purged review has none. */
export type ArgumentVersions = Map<string, JsonText>;

export interface ReviewRecord {
  review: Review;
  /** Oldest first. */
  history: AuditRow[];
  versions: ArgumentVersions;
  /** When it was read. */
  at: string;
}
