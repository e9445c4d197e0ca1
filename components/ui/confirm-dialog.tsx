"use client";

import type { ReactNode } from "react";
import { Button } from "./button";
import { Callout } from "./callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "./dialog";

interface ConfirmDialogProps extends DialogProps {
  /** Names the consequence, such as "Revoke key". */
  confirmLabel: string;
  danger?: boolean;
  pending?: boolean;
  error?: ReactNode;
  /** The dialog stays open: close it once the server has confirmed. */
  onConfirm: () => void;
}

export function ConfirmDialog({
  confirmLabel,
  danger,
  pending,
  error,
  onConfirm,
  children,
  ...dialog
}: ConfirmDialogProps) {
  return (
    <Dialog {...dialog} busy={pending}>
      {children}
      {error && (
        <Callout tone="danger" role="alert">
          {error}
        </Callout>
      )}
      <DialogFooter>
        <DialogCancel />
        <Button variant={danger ? "danger" : "primary"} pending={pending} onClick={onConfirm}>
          {confirmLabel}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
