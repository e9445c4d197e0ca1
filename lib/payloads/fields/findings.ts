import type { Issue } from "@/db/types";
import type { Json } from "@/lib/base/json/value";
import { truncate } from "@/lib/base/text";

export const MAX_WARNINGS = 50;
/** Over all the lists of one payload. Reading more would hold up every other request. */
export const MAX_ITEMS = 100_000;

/** Dates that are not in ISO 8601 take far longer to read than any other value. */
export const MAX_LOOSE_DATES = 200;

const NO_ZONE = "It names no time zone, so it counts as UTC";

/** Every warning degrades a handoff, except the remark on a date with no zone, which the format allows. */
export const isFlaw = ({ detail }: Issue): boolean => detail !== NO_ZONE;

/** What reading a payload turned up besides its fields. */
export class Findings {
  /** What the format has no place for: unknown fields, and values that could not be read. An unknown field has its object's pointer, and its key. */
  readonly other: [pointer: string, value: Json, key?: string][] = [];
  private readonly flaws = new Map<string, string>();
  private readonly remarks: Issue[] = [];
  private more = 0;
  private items = 0;
  private looseDates = 0;

  /** Counts a list's items, unless they would be too many. */
  admit(count: number): boolean {
    if (this.items + count > MAX_ITEMS) return false;
    this.items += count;
    return true;
  }

  admitLooseDate(): boolean {
    return ++this.looseDates <= MAX_LOOSE_DATES;
  }

  noZone(pointer: string): void {
    this.remarks.push({ pointer, detail: NO_ZONE });
  }

  /** One flaw is kept for each place. `detail` never quotes a value, which could be a secret. */
  flaw(pointer: string, detail: string): void {
    if (this.flaws.has(pointer)) return;
    if (this.flaws.size < MAX_WARNINGS) this.flaws.set(pointer, detail);
    else this.more++;
  }

  /** The flaws, then as many remarks as there is room for. */
  get warnings(): Issue[] {
    return [...this.issues, ...this.remarks.slice(0, MAX_WARNINGS - this.flaws.size)];
  }

  get issues(): Issue[] {
    const issues = Array.from(this.flaws, ([pointer, detail]) => ({ pointer: truncate(pointer, 200), detail }));
    return this.more ? [...issues, { pointer: "", detail: `And ${this.more} more` }] : issues;
  }
}
