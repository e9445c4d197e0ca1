import type { Issue } from "@/db/types";
import type { Json } from "@/lib/json/value";
import { truncate } from "@/lib/text";

export const MAX_WARNINGS = 50;
/** Over all the lists of one payload. Reading more would hold up every other request. */
export const MAX_ITEMS = 100_000;

/** What reading a payload turned up besides its fields. */
export class Findings {
  /** What the format has no place for: unknown fields, and values that could not be read. */
  readonly other: [pointer: string, value: Json][] = [];
  private readonly flaws = new Map<string, string>();
  private more = 0;
  private items = 0;

  /** Counts a list's items, unless they would be too many. */
  admit(count: number): boolean {
    if (this.items + count > MAX_ITEMS) return false;
    this.items += count;
    return true;
  }

  /** One flaw is kept for each place. `detail` never quotes a value, which could be a secret. */
  flaw(pointer: string, detail: string): void {
    if (this.flaws.has(pointer)) return;
    if (this.flaws.size < MAX_WARNINGS) this.flaws.set(pointer, detail);
    else this.more++;
  }

  get issues(): Issue[] {
    const issues = Array.from(this.flaws, ([pointer, detail]) => ({ pointer: truncate(pointer, 200), detail }));
    return this.more ? [...issues, { pointer: "", detail: `And ${this.more} more` }] : issues;
  }
}
