import { unstable_rethrow, useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { useDialogHold } from "@/components/ui/dialog-hold";
import type { ActionResult } from "@/web/action";

export type Failure = Extract<ActionResult<unknown>, { ok: false }>;

const UNREACHABLE: Failure = {
  ok: false,
  code: "failed",
  message: "The server did not answer, so this may or may not have been done. Try again, or reload the page to see.",
  errors: [],
};

/** Calls a server action. A dialog around it stays open meanwhile. Once it has succeeded, the page is read afresh. */
export function useAction() {
  const router = useRouter();
  const [pending, startTransition] = useTransition();
  const [failure, setFailure] = useState<Failure | null>(null);
  useDialogHold(pending);

  function run<T>(action: () => Promise<ActionResult<T>>, onDone?: (value: T) => void): void {
    startTransition(async () => {
      const result = await action().catch((error: unknown) => {
        unstable_rethrow(error);
        return UNREACHABLE;
      });
      startTransition(() => {
        setFailure(result.ok ? null : result);
        if (!result.ok) return;
        router.refresh();
        onDone?.(result.value);
      });
    });
  }

  return { run, pending, failure };
}
