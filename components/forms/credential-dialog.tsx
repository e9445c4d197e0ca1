import { useState } from "react";
import { useShowOverPages } from "@/components/browser/over-pages";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import type { ActionResult } from "@/web/action";

/** What the server gives out once, and cannot give again. */
export interface ShownOnce {
  title: string;
  description?: string;
  /** Such as "key" or "signing secret". */
  noun: string;
  value: string;
}

interface CredentialDialogProps extends ShownOnce {
  opener: Element | null;
  onDone: () => void;
}

/** Only Done closes it. Escape, or a second click, may have been meant for the dialog that was there a moment ago. */
function CredentialDialog({ title, description, noun, value, opener, onDone }: CredentialDialogProps) {
  useLeaveWarning(true);
  return (
    <Dialog open closable={false} opener={opener} title={title} description={description}>
      <CodeBlock code={value} copyLabel={`Copy ${noun}`} />
      <Callout tone="warning">Copy the {noun} now. It is not shown again.</Callout>
      <DialogFooter>
        <Button variant="primary" onClick={(event) => event.detail > 1 || onDone()}>
          Done
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

/**
 * For a dialog whose request makes credentials. They take its place as soon as they arrive, whichever page is open by then,
 * and the browser asks before it leaves.
 */
export function useCredentialRequest(onClose: () => void) {
  const show = useShowOverPages();
  const [opener] = useState(() => document.activeElement);
  const [awaited, setAwaited] = useState(false);
  useLeaveWarning(awaited);

  return async <T,>(request: Promise<ActionResult<T>>, credentialsOf: (value: T) => ShownOnce[]) => {
    setAwaited(true);
    const result = await request.finally(() => setAwaited(false));
    const credentials = result.ok ? credentialsOf(result.value) : [];
    for (const credential of credentials)
      show((close) => <CredentialDialog {...credential} opener={opener} onDone={close} />);
    if (credentials.length > 0) onClose();
    return result;
  };
}
