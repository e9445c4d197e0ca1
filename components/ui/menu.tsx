"use client";

import { Check } from "lucide-react";
import { DropdownMenu as Primitive } from "radix-ui";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { cn } from "./cn";

const ITEM_CLASS =
  "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none select-none data-disabled:opacity-50 data-highlighted:bg-selected max-md:h-11 [&_svg]:size-4 [&_svg]:text-muted";

interface MenuProps {
  trigger: ReactNode;
  startsOpen?: boolean;
  /** Called once the focus is back on the trigger. */
  onClosed?: () => void;
  children: ReactNode;
}

export function Menu({ trigger, startsOpen = false, onClosed, children }: MenuProps) {
  const [open, setOpen] = useState(startsOpen);
  // Radix acts as the pointer goes down, which it misses if that was before the page's script had loaded.
  const heardDown = useRef(false);
  return (
    <Primitive.Root modal={false} open={open} onOpenChange={setOpen}>
      <Primitive.Trigger
        asChild
        onPointerDown={() => {
          heardDown.current = true;
        }}
        onClick={() => heardDown.current || setOpen(true)}
      >
        {trigger}
      </Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={() => onClosed && queueMicrotask(onClosed)}
          className="z-50 max-w-72 min-w-48 rounded-lg border bg-surface p-1 shadow-lg"
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** Acts through `onSelect`, or wraps a link with `asChild`. */
export function MenuItem({
  danger,
  className,
  ...props
}: ComponentProps<typeof Primitive.Item> & { danger?: boolean }) {
  return (
    <Primitive.Item className={cn(ITEM_CLASS, danger && "text-danger [&_svg]:text-danger", className)} {...props} />
  );
}

export function MenuLabel({ children }: { children: ReactNode }) {
  return <Primitive.Label className="px-2 py-1.5 text-xs text-muted">{children}</Primitive.Label>;
}

export function MenuSeparator() {
  return <Primitive.Separator className="-mx-1 my-1 h-px bg-line" />;
}

interface MenuChoicesProps {
  label: string;
  value: string | undefined;
  onChange: (value: string) => void;
  choices: { value: string; label: ReactNode }[];
}

export function MenuChoices({ label, value, onChange, choices }: MenuChoicesProps) {
  return (
    <Primitive.RadioGroup aria-label={label} value={value} onValueChange={onChange}>
      <MenuLabel>{label}</MenuLabel>
      {choices.map((choice) => (
        <Primitive.RadioItem key={choice.value} value={choice.value} className={ITEM_CLASS}>
          {choice.label}
          <Primitive.ItemIndicator className="ml-auto">
            <Check aria-hidden />
          </Primitive.ItemIndicator>
        </Primitive.RadioItem>
      ))}
    </Primitive.RadioGroup>
  );
}
