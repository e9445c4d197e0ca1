import type { Status } from "@/db/types";

export const MIN_MATCH_LENGTH = 4;
export const MAX_MATCH_LENGTH = 500;
/** Of each list in a result. The counts are whole. */
export const MAX_LISTED = 100;

export const PLACES = ["payload", "outcome", "review", "ids", "history", "model", "deliveries"] as const;
export type Place = (typeof PLACES)[number];

/** A review that holds the text. */
export interface Holder {
  id: string;
  number: number;
  status: Status;
  agent: string;
  /** As it is now, so after an erasure it is that of a purged review. */
  title: string;
  found_in: Place[];
}

/** In a dry run, each figure says what would happen. */
export interface Erasure {
  dry_run: boolean;
  /** How many reviews hold the text: those that are purged, and the open ones. */
  reviews: number;
  purged: number;
  open: number;
  purged_reviews: Holder[];
  open_reviews: Holder[];
  /** Records apart from reviews from which the text is removed, such as saved replies and the ids of tasks. */
  other_records: number;
  /** Where the text stays, because it cannot be changed or is still in force. */
  kept: { audit_rows: number; tools: number; stops: number; policy_versions: number[] };
}
