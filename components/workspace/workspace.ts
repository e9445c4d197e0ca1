import { createContext, use } from "react";
import type { UserActor } from "@/lib/base/actors";
import type { QueuePage, ReviewHead } from "@/lib/reviews/types";

/** A decision that was committed by key, after which the page went on. */
export interface Decided {
  /** As it was on screen. */
  review: ReviewHead;
  /** A short sentence. */
  result: string;
}

/** What the pane on the right knows of the queue beside it. */
export interface Workspace {
  user: UserActor;
  counts: QueuePage["counts"];
  used: boolean;
  selectedId: string | null;
  /** The review to turn to after the selected one. */
  next: ReviewHead | null;
  /** Whether a key led to the selected review. */
  stepped: boolean;
  decided: Decided | null;
  /** Announces a decision, and turns to the next review if there is one. Says whether it did. */
  goOn: (decided: Decided) => boolean;
  /** Returns to the review that was last decided. */
  goBack: () => void;
  /** Keeps the current view and filters when added to an address. */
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
