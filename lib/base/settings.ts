// The settings that the runtime holds. Each is read from the environment in the folder that uses it.
import type { Role } from "@/db/types";

/** What one caller may hold or use, so that it cannot starve the others. */
export interface Bounds {
  /** Open waits of one credential, on each replica. */
  waits: number;
  /** Pending reviews of one agent. */
  pending: number;
  schemaKib: number;
  /** For compiling one schema, and again for checking one call against it. */
  schemaMs: number;
}

export interface ModelSettings {
  /** `provider/id`, which labels all that the model writes. */
  name: string;
  provider: "anthropic" | "openai" | "compatible";
  id: string;
  /** With no slash at the end. */
  url: string;
  key: string | null;
  /** For each request. */
  timeLimitMs: number;
  /** Output tokens beyond the reply itself, since models count their reasoning as output. */
  reasoningTokens: number;
  /** Null leaves it to the model. */
  effort: "none" | "low" | "medium" | "high" | null;
  /** Calls at once in each process. */
  concurrency: number;
  /** Input and output together, for each day in UTC, over all replicas. */
  dailyTokens: number;
}

export interface SsoSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** What the sign-in button calls the provider. */
  name: string;
  scopes: string;
  groupsClaim: string;
  groups: Map<string, { role?: Role; queues: string[] }>;
  /** For a new account. An existing one is only ever linked by a verified address. */
  requireVerifiedEmail: boolean;
  signInHours: number;
  passwords: boolean;
}
