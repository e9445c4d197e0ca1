import { and, or, type SQL } from "drizzle-orm";
import { IN_FLIGHT, PENDING, SETTLED } from "@/db/schema";

export const STAGES = [PENDING, IN_FLIGHT, SETTLED];

/** Picks what `where` alone would. PostgreSQL uses the index of a stage only for a condition that names the stage. */
export const atAnyStage = (where?: SQL): SQL | undefined => or(...STAGES.map((stage) => and(stage, where)));
