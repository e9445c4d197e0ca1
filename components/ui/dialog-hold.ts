import { createContext, use, useLayoutEffect } from "react";

export const SetDialogHeld = createContext<((held: boolean) => void) | null>(null);

/** Keeps the dialog around the caller open while `busy`, since closing it would not call a request back. */
export function useDialogHold(busy: boolean): void {
  const setHeld = use(SetDialogHeld);
  useLayoutEffect(() => {
    if (!busy || !setHeld) return;
    setHeld(true);
    return () => setHeld(false);
  }, [busy, setHeld]);
}
