import type { ReactNode } from "react";

/** Tells `keepEarlyInput` where React is listening, and shows that a press is waiting for it. */
export function InputListener({ children }: { children: ReactNode }) {
  return (
    <div
      data-input-listener
      className="contents in-data-press-kept:**:cursor-progress"
      onTouchCancelCapture={(event) => event.isTrusted || event.preventDefault()}
    >
      {children}
    </div>
  );
}
