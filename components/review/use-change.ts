import { useRef, useState } from "react";
import { callAction } from "@/components/browser/requests";
import { useMovedTo, useRefresh } from "@/components/workspace/use-review";
import type { ActionResult } from "@/web/action";

/** Makes one change to a review at a time. An action's value is the queue, out of sight, to which the review went. */
export function useChange(id: string) {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const running = useRef(false);
  const refresh = useRefresh(id);
  const { setMovedTo } = useMovedTo(id);

  /** True once the server has confirmed the change and the page shows it. */
  async function send(action: () => Promise<ActionResult<string | undefined>>): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    setPending(true);
    const result = await callAction(action);
    if (result.ok && result.value) setMovedTo(result.value);
    else await refresh();
    setError(result.ok ? null : (result.errors[0]?.detail ?? result.message));
    setPending(false);
    running.current = false;
    return result.ok;
  }

  return { send, pending, error, dismiss: () => setError(null) };
}
