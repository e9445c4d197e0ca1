import { useState } from "react";
import { useShowOverPages } from "@/components/browser/over-pages";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import type { ActionResult } from "@/web/action";

/** What the server gives out once, and cannot give again. */
export interface Secret {
  title: string;
  description?: string;
  /** Such as "key" or "signing secret". */
  noun: string;
  value: string;
}

interface SecretDialogProps extends Secret {
  opener: Element | null;
  onDone: () => void;
}

/** Only Done closes it. Escape, or a second click, may have been meant for the dialog that was there a moment ago. */
function SecretDialog({ title, description, noun, value, opener, onDone }: SecretDialogProps) {
  useLeaveWarning(true);
  return (
    <Dialog open closable={false} opener={opener} title={title} description={description}>
      <CodeBlock code={value} copyLabel={`Copy ${noun}`} />
      <Notice tone="warning">Copy the {noun} now. It is not shown again.</Notice>
      <DialogFooter>
        <Button variant="primary" onClick={(event) => event.detail > 1 || onDone()}>
          Done
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

/**
 * For a dialog whose request makes secrets. They take its place as soon as they arrive, whichever page is open by then,
 * and the browser asks before it leaves.
 */
export function useSecretRequest(onClose: () => void) {
  const show = useShowOverPages();
  const [opener] = useState(() => document.activeElement);
  const [awaited, setAwaited] = useState(false);
  useLeaveWarning(awaited);

  return async <T,>(request: Promise<ActionResult<T>>, secretsOf: (value: T) => Secret[]) => {
    setAwaited(true);
    const result = await request.finally(() => setAwaited(false));
    const secrets = result.ok ? secretsOf(result.value) : [];
    for (const secret of secrets) show((close) => <SecretDialog {...secret} opener={opener} onDone={close} />);
    if (secrets.length > 0) onClose();
    return result;
  };
}
