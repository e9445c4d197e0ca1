// One press is one step. Each step puts a new button under the pointer or the focus, which the same press must not reach.
import type { KeyboardEvent, MouseEvent } from "react";

export const COMMIT_KEY = "mod+enter";

export function dropRepeatedClick(event: MouseEvent) {
  if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button, a")) return;
  event.preventDefault();
  event.stopPropagation();
}

export function dropHeldKey(event: KeyboardEvent) {
  const field = event.target instanceof HTMLElement && event.target.matches("textarea, [contenteditable=true]");
  const typing = field && !event.metaKey && !event.ctrlKey;
  if (!event.repeat || event.key !== "Enter" || typing) return;
  event.preventDefault();
  event.stopPropagation();
}
