import type { audit } from "@/db/schema";
import { ACTOR_TYPES, type ActorRef } from "@/db/types";
import { DATA_SHAPES } from "./actions";
import { joinText } from "./text";
import { type AuditRow, UNKNOWN_TIME } from "./types";

type Stored = typeof audit.$inferSelect;

// Whoever can alter a row can also drop a constraint, so no column is taken to be of its type.

const isTime = (at: Date | null): at is Date =>
  at !== null && at.getUTCFullYear() >= 1970 && at.getUTCFullYear() <= 9999;

export const presentTime = (at: Date | null): string => (isTime(at) ? at.toISOString() : UNKNOWN_TIME);

export const presentActor = (row: Pick<Stored, "actorType" | "actorId" | "actorName">): ActorRef => ({
  type: ACTOR_TYPES.includes(row.actorType) ? row.actorType : "system",
  id: row.actorId,
  name: row.actorName ?? "",
});

function damagedColumns({ at, action, actorType, actorName, data }: Stored, whole: unknown): string[] {
  const shape = DATA_SHAPES.get(action);
  const fits = (value: unknown) => !shape || shape.safeParse(value).success;
  const isSoundData = fits(data);
  const sound = {
    at: isTime(at),
    action: shape !== undefined,
    actor_type: ACTOR_TYPES.includes(actorType),
    actor_name: actorName !== null,
    data: isSoundData,
    // Damaged data says nothing of what the text should be.
    text: !isSoundData || whole === data || (whole !== null && fits(whole)),
  };
  return Object.entries(sound).flatMap(([column, isSound]) => (isSound ? [] : column));
}

/** Never throws: the history is needed most when it has been tampered with. */
export function presentAuditRow(row: Stored): AuditRow {
  const { id, action } = row;
  const whole = joinText(row);
  const data = whole ?? row.data;
  const shown = { id, at: presentTime(row.at), action, actor: presentActor(row), review_id: row.reviewId, data };
  const damaged = damagedColumns(row, whole);
  if (damaged.length === 0) return shown as AuditRow;
  return {
    ...shown,
    action: "audit.damaged",
    data: {
      damaged_columns: damaged,
      stored_action: String(action),
      stored_actor_type: String(row.actorType),
      stored_data: typeof data === "string" ? data : JSON.stringify(data),
    },
  };
}
