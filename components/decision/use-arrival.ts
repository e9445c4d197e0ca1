import { type RefObject, useEffectEvent, useLayoutEffect } from "react";
import { isTyping } from "@/components/keyboard/keys";
import { useWorkspace } from "@/components/workspace/workspace";
import type { Forms } from "./use-unsent";

/** Readies a review that a key has led to. `bar` is any part of it. */
export function useArrival(bar: RefObject<HTMLElement | null>, { unsent, close }: Forms): void {
  const { stepped } = useWorkspace();
  const arrive = useEffectEvent(() => {
    if (!stepped) return;
    // A form left open earlier would let the next press commit a review that nobody has looked at. Its text is kept.
    if (unsent.verb) close();
    else if (isTyping(document.activeElement)) return;
    // From the heading, a screen reader names the review and the arrow keys scroll it.
    const heading = bar.current?.closest("article")?.querySelector("h1");
    heading?.setAttribute("tabindex", "-1");
    heading?.focus({ preventScroll: true });
  });
  useLayoutEffect(() => arrive(), []);
}
