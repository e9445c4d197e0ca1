import { createContext, type ReactNode, use, useState } from "react";
import { usePausedKeys } from "@/components/keyboard/commands";
import { onDemand } from "@/components/keyboard/on-demand";
import { cn } from "@/components/ui/cn";
import type { Concern, Excerpt, ReviewBody } from "@/lib/reviews/types";

const useSourceDialog = onDemand(() => import("./source-dialog"));

/** A place in what the agent sent, or in the guidance, and the words in it that matter. */
export interface Cited {
  source: Concern["source"];
  excerpt?: Excerpt;
}

const OpenSource = createContext<(cited: Cited) => void>(() => undefined);

/** Lets anything inside it show the passage that it rests on, without moving the page. */
export function Sources({ body, children }: { body: ReviewBody; children: ReactNode }) {
  const [cited, setCited] = useState<Cited | null>(null);
  const close = () => setCited(null);
  const dialog = useSourceDialog(cited !== null, close);
  usePausedKeys(cited !== null);
  return (
    <OpenSource value={setCited}>
      {children}
      {cited && dialog && <dialog.SourceDialog cited={cited} body={body} onClose={close} />}
    </OpenSource>
  );
}

interface SourceLinkProps extends Cited {
  label?: string;
  className?: string;
  children: ReactNode;
}

export function SourceLink({ source, excerpt, label, className, children }: SourceLinkProps) {
  const open = use(OpenSource);
  return (
    <button
      type="button"
      aria-haspopup="dialog"
      aria-label={label}
      title={label}
      className={cn("rounded-xs text-left hover:text-ink", className)}
      onClick={() => open({ source, excerpt })}
    >
      {children}
    </button>
  );
}
