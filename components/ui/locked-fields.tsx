import { type ReactNode, useLayoutEffect, useRef } from "react";

/**
 * Nothing in it can be changed while `locked`, so a form shows what it is sending.
 * Afterwards the focus goes to the first refused field, or else back to where it was.
 */
export function LockedFields({ locked, children }: { locked: boolean; children: ReactNode }) {
  const fields = useRef<HTMLFieldSetElement>(null);
  const focused = useRef<HTMLElement>(null);
  const wasLocked = useRef(false);
  useLayoutEffect(() => {
    if (wasLocked.current && !locked) {
      const refused = fields.current?.querySelector<HTMLElement>("[aria-invalid=true]");
      if (refused) refused.focus();
      else if (!document.activeElement?.matches("input, textarea, select, button, a")) focused.current?.focus();
    }
    wasLocked.current = locked;
  }, [locked]);
  return (
    <fieldset
      ref={fields}
      role="none"
      disabled={locked}
      className="contents"
      onFocus={({ target }) => {
        focused.current = target;
      }}
    >
      {children}
    </fieldset>
  );
}
