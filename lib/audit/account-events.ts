import type { Role } from "@/db/types";

export type AccountEvent =
  | { action: "user.created"; data: { email: string; role: Role } }
  | { action: "agent.created"; data: { agent: string } };
