/** A signed statement that the chain had this hash at this position. Hashes, keys and signatures are in hex. */
export interface Head {
  position: number;
  hash: string;
  /** Every audit row with an id up to this one is in the chain by now. */
  settled_id: number;
  signed_at: string;
  public_key: string;
  signature: string;
}

/** An audit row as it is stored: each of `COLUMNS` as text. */
export type StoredRow = (string | null)[];

/** One place in the chain, as the database or a file has it. Nothing in it is trusted. */
export interface Link {
  position: number;
  hash: string;
  auditId: string | null;
  row: StoredRow | null;
  /** The row's text, or the signature that it was erased. A row that never had a text has neither. */
  text?: string;
  erasure?: string;
  /** The head that closes a full block. */
  head?: Head;
  /** What its mark says. A file has no marks. */
  mark?: { position: number; fitsHash: boolean };
}

export interface Fault {
  kind: "altered" | "removed" | "inserted" | "cut_off" | "rewritten" | "restarted" | "unsigned" | "unsealed";
  /** The row, or the first of a range. Null if its id has gone with it. */
  audit_id: number | null;
  position: number | null;
  message: string;
}

export interface Verdict {
  ok: boolean;
  /** How many sealed rows were read. */
  rows: number;
  /** The newest head, if its signature holds. */
  head: Head | null;
  /** The first few. Those that name a row come before those about signatures. */
  faults: Fault[];
}

export interface Progress {
  checked: number;
  total: number;
}

export type VerifyLine = Progress | Verdict | { error: string };
