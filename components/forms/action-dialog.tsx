"use client";

import type { ReactNode } from "react";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { type ShownOnce, useCredentialRequest } from "./credential-dialog";
import { Form, type FormProps, Submit } from "./form";

interface ActionDialogProps<T> extends Pick<FormProps<T>, "submit"> {
  title: string;
  description: ReactNode;
  /** Names the consequence, such as "Revoke key". */
  confirmLabel: string;
  danger?: boolean;
  /** For an action whose result is seen only once. */
  reveal?: (result: T) => ShownOnce | ShownOnce[];
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. Success closes it. */
export function ActionDialog<T>(props: ActionDialogProps<T>) {
  const { title, description, submit, confirmLabel, danger, reveal, onClose, children } = props;
  const withCredentials = useCredentialRequest(onClose);
  return (
    <Dialog open onOpenChange={onClose} title={title} description={description}>
      <Form
        submit={(value) =>
          reveal ? withCredentials(submit(value), (result) => [reveal(result)].flat()) : submit(value)
        }
        onDone={reveal ? undefined : onClose}
      >
        {children}
        <DialogFooter>
          <DialogCancel />
          <Submit variant={danger ? "danger" : "primary"}>{confirmLabel}</Submit>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
