import type { ReactNode } from "react";
import { keyOf } from "@/components/keyboard/keys";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { LockedFields } from "@/components/ui/locked-fields";
import type { ActionResult } from "@/web/action";
import { useChange } from "./use-change";

interface ChangeDialogProps {
  id: string;
  title: string;
  description: ReactNode;
  confirmLabel: string;
  /** Null while there is nothing to send. */
  action: (() => Promise<ActionResult<string | undefined>>) | null;
  onClose: () => void;
  children: ReactNode;
}

/** Closes once the server has confirmed. After a refusal, what was typed stays. */
export function ChangeDialog({ id, title, description, confirmLabel, action, onClose, children }: ChangeDialogProps) {
  const { send, pending, error } = useChange(id);
  return (
    <Dialog open busy={pending} onOpenChange={onClose} title={title} description={description}>
      <form
        className="flex flex-col gap-4"
        onSubmit={async (event) => {
          event.preventDefault();
          if (action && (await send(action))) onClose();
        }}
        onKeyDown={(event) => {
          if (keyOf(event.nativeEvent) !== "mod+enter") return;
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }}
      >
        <LockedFields locked={pending}>{children}</LockedFields>
        {error && (
          <Callout tone="danger" role="alert">
            {error}
          </Callout>
        )}
        <DialogFooter>
          <DialogCancel />
          <Button type="submit" variant="primary" pending={pending} disabled={!action}>
            {confirmLabel}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
