import type { Issue } from "@/db/types";
import type { Json } from "@/lib/json/value";
import { truncate } from "@/lib/text";

export const MAX_WARNINGS = 50;

/** What reading a payload turned up besides its fields. */
export class Findings {
  /** What the format has no place for: unknown fields, and values that could not be read. */
  readonly other: [pointer: string, value: Json][] = [];
  private readonly flaws = new Map<string, string>();
  private more = 0;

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
