import { checkpoints, steeredCheckpoints } from "./checkpoints";
import { handoffs } from "./handoffs";
import { heldOut } from "./held-out";

/** The prompts, the checks and the template were tuned on these. */
export const CASES = [...checkpoints, ...steeredCheckpoints, ...handoffs];

export const ALL_CASES = [...CASES, ...heldOut];
