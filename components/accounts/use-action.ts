import { unstable_rethrow, useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import type { ActionResult } from "@/app/action";

export type Failure = Extract<ActionResult<unknown>, { ok: false }>;

const UNREACHABLE: Failure = {
  ok: false,
  code: "failed",
  message: "The server did not answer. Try again, and reload the page if this goes on.",
  errors: [],
};

/** Calls a server action. Once it has succeeded, the page is read afresh. */
export function useAction() {
  const router = useRouter();
  const [pending, startTransition] = useTransition();
  const [failure, setFailure] = useState<Failure | null>(null);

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
