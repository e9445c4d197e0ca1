import { createContext, use } from "react";
import type { UserActor } from "@/lib/access/types";
import type { QueuePage, ReviewHead } from "@/lib/reviews/types";

/** What the pane on the right knows of the queue beside it. */
export interface Workspace {
  user: UserActor;
  counts: QueuePage["counts"];
  used: boolean;
  /** The pending review to turn to after the selected one. */
  next: ReviewHead | null;
  /** Keeps the current view when added to an address. */
  search: string;
  /** While a decision is being written, the rows stay as they are. */
  setFrozen: (frozen: boolean) => void;
  /** The key made on first use. It is held in memory only. */
  firstAgent: { name: string; key: string } | null;
  setFirstAgent: (agent: Workspace["firstAgent"]) => void;
}

export const WorkspaceContext = createContext<Workspace | null>(null);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error("This component belongs inside SplitView.");
  return workspace;
}
