import { Keyboard } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import type { Signal } from "./listen";
import type { Reason } from "./model";

const SHOWN_MS = 6000;

const DROPPED: Record<Reason, string> = {
  text: "Keys ignored: they may be typed text, and no field has the focus. Press Esc or pause to use shortcuts again.",
  form: "Key ignored: single keys are off while a form is open. Esc closes it.",
  wait: "Key ignored: the page is still saving or loading.",
  unavailable: "Key ignored: that command is not available here.",
  cancelled: "Keys ignored: you went on before they could take effect.",
  doubt:
    "Nothing was sent: this text may not have been meant for this form. If it was, press Tab and commit again, or use the button.",
};

/** Tells the eye and a screen reader that a key did not do what it usually does. */
export function KeySignal({ signal, onExpire }: { signal: Signal | null; onExpire: () => void }) {
  const expire = useEffectEvent(onExpire);
  useEffect(() => {
    if (!signal || "held" in signal) return;
    const timer = setTimeout(() => expire(), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [signal]);

  return (
    <div aria-live="polite" className="pointer-events-none fixed inset-x-3 top-14 z-50 flex justify-center">
      {signal && (
        <p
          role="status"
          aria-label="Keyboard"
          className="flex max-w-xl gap-2 rounded-lg bg-ink px-3 py-2 text-surface shadow-lg wrap-anywhere"
        >
          <Keyboard aria-hidden className="mt-0.5 size-4 shrink-0" />
          {"held" in signal ? (
            <span>
              The form opens as soon as the review is ready. <span aria-hidden>{signal.held}</span>
            </span>
          ) : (
            DROPPED[signal.dropped]
          )}
        </p>
      )}
    </div>
  );
}
