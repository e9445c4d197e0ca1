"use client";

import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { buttonClass } from "./button";
import { cn } from "./cn";

export interface DialogProps {
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  /** A button that opens the dialog. */
  trigger?: ReactNode;
  title: ReactNode;
  description?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Dialog({ open, onOpenChange, trigger, title, description, className, children }: DialogProps) {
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
            onOpenAutoFocus={() => {
              opener.current = document.activeElement;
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
            {children}
            <Primitive.Close
              aria-label="Close"
              className={buttonClass({ variant: "ghost", size: "icon", className: "absolute top-3 right-3" })}
            >
              <X aria-hidden />
            </Primitive.Close>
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
  return <Primitive.Close className={buttonClass()}>{children}</Primitive.Close>;
}
