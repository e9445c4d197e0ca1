"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Form, type FormProps, Submit } from "./form";

export interface Secret {
  title: string;
  description: string;
  noun: "key" | "token" | "link";
  value: string;
}

interface ActionDialogProps<T> extends Pick<FormProps<T>, "submit"> {
  title: string;
  description: ReactNode;
  /** Names the consequence, such as "Revoke key". */
  confirmLabel: string;
  danger?: boolean;
  /** For an action whose result is seen only once. Without it, success closes the dialog. */
  reveal?: (result: T) => Secret;
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function ActionDialog<T>(props: ActionDialogProps<T>) {
  const { submit, confirmLabel, danger, reveal, onClose, children } = props;
  const [secret, setSecret] = useState<Secret | null>(null);
  const { title, description } = secret ?? props;
  return (
    <Dialog open onOpenChange={onClose} title={title} description={description}>
      {secret ? (
        <>
          <CodeBlock code={secret.value} copyLabel={`Copy ${secret.noun}`} />
          <Notice tone="warning">Copy the {secret.noun} now. It is not shown again.</Notice>
          <DialogFooter>
            <Button variant="primary" onClick={onClose}>
              Done
            </Button>
          </DialogFooter>
        </>
      ) : (
        <Form submit={submit} onDone={(result) => (reveal ? setSecret(reveal(result)) : onClose())}>
          {children}
          <DialogFooter>
            <DialogCancel />
            <Submit variant={danger ? "danger" : "primary"}>{confirmLabel}</Submit>
          </DialogFooter>
        </Form>
      )}
    </Dialog>
  );
}
