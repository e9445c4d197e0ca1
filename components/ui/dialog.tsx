"use client";

import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { createContext, type ReactNode, use, useRef, useState } from "react";
import { buttonClass } from "./button";
import { cn } from "./cn";
import { SetDialogHeld } from "./dialog-hold";

const Held = createContext(false);

export interface DialogProps {
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  /** A button that opens the dialog. */
  trigger?: ReactNode;
  /** True while its request is under way. It cannot be closed then, since that would not call the request back. */
  busy?: boolean;
  /** False leaves closing it to a button of its own. */
  closable?: boolean;
  /** Gets the focus afterwards. By default, that is whatever had it before. */
  opener?: Element | null;
  title: ReactNode;
  description?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Dialog(props: DialogProps) {
  const { open, onOpenChange, trigger, busy = false, closable = true, title, description, className, children } = props;
  const [heldFromInside, setHeld] = useState(false);
  const held = busy || heldFromInside;
  const opener = useRef<Element | null>(null);
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 grid grid-cols-1 items-start justify-items-center overflow-y-auto bg-black/45 p-3 sm:pt-[14vh]">
          <Primitive.Content
            {...(description ? {} : { "aria-describedby": undefined })}
            // A stray click must not throw away a half-filled form, or a key that is shown only once.
            onInteractOutside={(event) => event.preventDefault()}
            onEscapeKeyDown={(event) => (held || !closable) && event.preventDefault()}
            onOpenAutoFocus={() => {
              opener.current = props.opener ?? document.activeElement;
            }}
            onCloseAutoFocus={() => {
              if (!trigger && opener.current instanceof HTMLElement) opener.current.focus();
            }}
            className={cn(
              "relative w-full max-w-md flex flex-col gap-4 rounded-xl border bg-surface p-5 shadow-2xl",
              className,
            )}
          >
            <div className="space-y-1 pr-8 wrap-anywhere">
              <Primitive.Title className="text-base font-semibold">{title}</Primitive.Title>
              {description && <Primitive.Description className="text-muted">{description}</Primitive.Description>}
            </div>
            <SetDialogHeld value={setHeld}>
              <Held value={held}>{children}</Held>
            </SetDialogHeld>
            {closable && (
              <Primitive.Close
                aria-label="Close"
                disabled={held}
                className={buttonClass({ variant: "ghost", size: "icon", className: "absolute top-3 right-3" })}
              >
                <X aria-hidden />
              </Primitive.Close>
            )}
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** The row of buttons that ends a dialog. */
export function DialogFooter({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap justify-end gap-2 pt-1">{children}</div>;
}

export function DialogCancel({ children = "Cancel" }: { children?: ReactNode }) {
  return (
    <Primitive.Close disabled={use(Held)} className={buttonClass()}>
      {children}
    </Primitive.Close>
  );
}
