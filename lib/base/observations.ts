import { EventEmitter } from "node:events";
import type { reviews } from "@/db/schema";
import type { ActorType, CallPurpose, CallResult } from "@/db/types";
import { processState } from "./runtime";

interface Observations {
  transition: [{ action: string; actorType: ActorType; review: typeof reviews.$inferSelect }];
  delivery: [{ type: string; result: "delivered" | "skipped" | "retry" | "failed" }];
  modelCall: [{ purpose: CallPurpose; result: CallResult; ms: number; inputTokens: number; outputTokens: number }];
}

/** What this process has done, for the metrics and the traces. Nothing listens unless they are turned on. */
export const observations = () => processState("observations", () => new EventEmitter<Observations>());
