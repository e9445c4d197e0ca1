import { checkpoints, steeredCheckpoints } from "./checkpoints";
import { handoffs } from "./handoffs";

export const CASES = [...checkpoints, ...steeredCheckpoints, ...handoffs];
