import type { Excerpt, JsonText } from "@/db/types";
import type { Speaker } from "@/lib/payloads/types";

/** Where a payload holds something: in its conversation, or in its history of calls. */
export interface Place {
  in: "messages" | "calls";
  index: number;
}

export interface Passage {
  speaker: Speaker;
  place: Place;
  text: string;
  /** The middle of a long text is left out. This is its end. */
  end: string | null;
  /** How many messages of the user lie between the passage before and this one. */
  skipped: number;
}

export interface RecordField {
  name: string;
  value: JsonText;
  /** It is too long to send, and `value` only says how long. */
  omitted?: true;
}

/** An argument that has the name of one of the record's fields, and another value. */
export interface FieldChange {
  name: string;
  before: string;
  after: string;
}

export interface ToolResult {
  tool: string | null;
  place: Place;
  text: string;
}

export interface TouchedRecord {
  /** The argument that led to it. */
  id: string;
  tool: string | null;
  place: Place;
  /** False if the result only mentions the id, and is about something else. */
  isAbout: boolean;
  /** Short ones first. A result that is text has none. */
  fields: RecordField[];
  moreFields: number;
  text: string | null;
  changes: FieldChange[];
  /** The latest results after it that concern the same id, such as the errors of earlier tries. Oldest first. */
  later: ToolResult[];
  laterCount: number;
}

export interface Source {
  speaker: Speaker;
  tool: string | null;
  place: Place;
  excerpt: Excerpt;
}

/** What a text match says of one argument's value. */
export interface Origin {
  pointer: string;
  /** Null if it is nowhere in the run. */
  source: Source | null;
  /** For an id: the fields that a tool gave with it. */
  standsFor: string | null;
}

/** What the agent sent of its run, chosen and laid out for one decision. */
export interface Evidence {
  request: Passage[];
  record: TouchedRecord | null;
  /** Empty if the agent sent nothing to search. */
  origins: Origin[];
}

/** What a parse tells of a command or of SQL among a call's arguments. */
export interface Effects {
  argument: string;
  language: "shell" | "sql";
  /** False if it does not parse. */
  parsed: boolean;
  read_only: boolean;
  writes: string[];
  deletes: string[];
  /** The programs of which it is not known that they only read, and that are in neither list. */
  unknown: string[];
  /** The statements that change every row of their tables. */
  without_where: { type: string; tables: string[] }[];
}
