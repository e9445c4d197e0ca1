import { desc, eq, type SQL } from "drizzle-orm";
import { z } from "zod";
import { audit, auditSeals } from "@/db/schema";
import { presentTime } from "@/lib/audit/present";
import { refuseFields } from "@/lib/base/errors";
import { readCursor } from "@/lib/base/input/paging";
import { runtime } from "@/lib/base/runtime";

/** A position in the sealed sequence, and the time of the row there, which tells one history from another. */
export type Place = [position: number, time: number];

const START: Place = [0, 0];
const place = z.tuple([z.int().nonnegative(), z.int()]);

export async function lastPlace(where?: SQL): Promise<Place> {
  const [last] = await runtime()
    .db.select({ position: auditSeals.position, at: audit.at })
    .from(auditSeals)
    .innerJoin(audit, eq(audit.id, auditSeals.auditId))
    .where(where)
    .orderBy(desc(auditSeals.position))
    .limit(1);
  return last ? [last.position, Date.parse(presentTime(last.at))] : START;
}

export const toCursor = (at: Place): string => Buffer.from(JSON.stringify(at)).toString("base64url");

/** Going on from a place that this database never had would skip events in silence, so it is refused. */
export async function placeOf(cursor: string | undefined): Promise<Place> {
  if (!cursor) return START;
  if (cursor === "now") return lastPlace();
  const given = readCursor(place, cursor);
  const stored = await lastPlace(eq(auditSeals.position, given[0]));
  if (toCursor(stored) === toCursor(given)) return stored;
  throw refuseFields("invalid_request", "The request is not valid", [
    {
      pointer: "/cursor",
      detail: "From another install, or from before a restore. Start again with no cursor, or with `now`",
    },
  ]);
}
