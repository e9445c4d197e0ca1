import { setTimeout as sleep } from "node:timers/promises";
import { runtime } from "@/lib/base/runtime";
import { currentWriteFault } from "./write-fault";

const PATIENCE_MS = 3000;

export const NO_ANSWER = "The database does not answer.";

async function ask(): Promise<string | null> {
  await runtime().db.$client`select 1`;
  return (await currentWriteFault())?.detail ?? null;
}

/** Null if the database answers and can store a review. */
export const whyNotReady = (): Promise<string | null> =>
  Promise.race([ask().catch(() => NO_ANSWER), sleep(PATIENCE_MS, NO_ANSWER, { ref: false })]);
