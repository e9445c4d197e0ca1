/** A summary as a model writes it. */
export interface SummaryParts {
  asked: string;
  why: string;
  will_happen: string;
  undo: string;
  check: string;
}
