/** A summary as a model writes it. */
export interface SummaryParts {
  asked: string;
  why: string;
  will_happen: string;
  undo: string;
  check: string;
}

export interface RaisedConcern {
  quote: string;
  concern: string;
}

export interface SummaryReply extends SummaryParts {
  concerns: RaisedConcern[];
}
