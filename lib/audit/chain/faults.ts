import type { Fault, Link } from "./types";

/** Where a row is, or was. */
export type Place = Pick<Link, "position" | "auditId">;

export const START: Place = { position: 0, auditId: null };

const fault = (kind: Fault["kind"], position: number | null, id: string | null, message: string): Fault => ({
  kind,
  audit_id: id === null ? null : Number(id),
  position,
  message,
});

const at = (kind: Fault["kind"], { position, auditId }: Place, message: string) =>
  fault(kind, position, auditId, message);

const name = ({ auditId, position }: Place) => (auditId === null ? `position ${position}` : `row ${auditId}`);
const after = (place: Place) => (place.position === 0 ? "at the start" : `after ${name(place)}`);
const range = (first: Place, last: Place) => `from ${name(first)} to ${name(last)}`;
const rows = (count: number) => (count === 1 ? "1 row was" : `${count} rows were`);

export const altered = (row: Place) => at("altered", row, `Row ${row.auditId} was altered after it was sealed.`);

export const removed = (row: Place) => at("removed", row, `Row ${row.auditId} was removed.`);

export const textAltered = (row: Place) => at("altered", row, `The text of row ${row.auditId} was altered.`);

export const textRemoved = (row: Place) =>
  at("altered", row, `The text of row ${row.auditId} was removed, and not by an erasure or by retention.`);

export const inserted = (row: Place) =>
  at("inserted", row, `Row ${row.auditId} was inserted: its seal was not made by Holdshort for this place.`);

export const restarted = (row: Place) =>
  at(
    "restarted",
    row,
    `The end of the chain had been cut off or tampered with when row ${row.auditId} was sealed. Rows before it may be missing.`,
  );

export const gap = (before: Place, next: Place, count: number) =>
  fault(
    "removed",
    before.position + 1,
    null,
    `${rows(count)} removed from the chain ${after(before)}, before ${name(next)}.`,
  );

export const cutOff = (last: Place, signedUpTo: number) =>
  fault(
    "cut_off",
    last.position + 1,
    null,
    `${rows(signedUpTo - last.position)} cut off ${after(last)}: a signed head reaches position ${signedUpTo}.`,
  );

export const recomputed = (first: Place, last: Place) =>
  at("altered", first, `A row ${range(first, last)} was altered, removed or inserted, and the hashes were recomputed.`);

export const rewritten = (last: Place) =>
  fault("rewritten", last.position, null, `The history up to ${name(last)} is not the one that the kept head signs.`);

export const unsigned = (first: Place, last: Place) =>
  at("unsigned", first, `The head that signs the rows ${range(first, last)} is missing, or is not by a trusted key.`);

export const forgedHead = (position: number) =>
  fault("unsigned", position, null, "The newest head is not signed by the newest trusted key.");

export const slippedIn = (id: string) =>
  fault("inserted", null, id, `Row ${id} was inserted: it has no seal, and its id was not open to a new row.`);

export const unsealed = (id: string) =>
  fault(
    "unsealed",
    null,
    id,
    `Row ${id} is over a minute old and has no seal. Either its seal was removed, or Holdshort has not run since.`,
  );
