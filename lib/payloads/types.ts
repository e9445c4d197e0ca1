import type { Kind } from "@/db/types";

/** A payload as its view shows it. */
export interface ReviewContent {
  kind: Kind;
}
