import { z } from "zod";
import { KINDS, type Kind } from "@/db/types";
import { parseDuration } from "@/lib/base/duration";
import { type Environment, readSetting } from "@/lib/base/input/read-setting";

/** For how many milliseconds an ended review keeps its payload. A kind that is absent keeps it for ever. */
export type Retention = Partial<Record<Kind, number>>;

// A purge cannot be undone, so there is no bare number, and no "m" that could be meant as months.
const period = z
  .string()
  .regex(/^(forever|[1-9]\d{0,5} ?(h|hours?|d|days?|w|weeks?))$/i)
  .transform(parseDuration);

export function readRetention(env: Environment): Retention {
  const read = (name: string) =>
    readSetting(name, env[name], period, "hours, days or weeks, such as 12h, 30d or 2w, or forever");
  const usual = read("HOLDSHORT_RETENTION");
  const retention: Retention = {};
  for (const kind of KINDS) {
    const own = read(`HOLDSHORT_RETENTION_${kind.toUpperCase()}`);
    const ms = own === undefined ? usual : own;
    if (ms) retention[kind] = ms;
  }
  return retention;
}
