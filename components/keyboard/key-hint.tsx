"use client";

import { useSyncExternalStore } from "react";
import { cn } from "@/components/ui/cn";
import { isSingleKey } from "./keys";
import { singleKeys } from "./preference";

const NAMES: Record<string, string> = { enter: "Enter", escape: "Esc", shift: "Shift" };

const never = () => () => {};
const modifier = () => (/Mac|iPad|iPhone/.test(navigator.userAgent) ? "⌘" : "Ctrl");

export function useKeyName(key: string): string {
  const mod = useSyncExternalStore(never, modifier, () => "Ctrl");
  return key
    .split("+")
    .map((part) => (part === "mod" ? mod : (NAMES[part] ?? part.toUpperCase())))
    .join(" ");
}

export const KEY_CLASS =
  "inline-flex h-4.5 min-w-4.5 shrink-0 items-center justify-center rounded-sm border border-current/25 px-1 font-sans text-[0.6875rem] font-normal whitespace-nowrap";

/** A command's key, printed on its button. It is drawn and not written, so it is no part of the button's name. */
export function KeyHint({ of, className }: { of: string; className?: string }) {
  const name = useKeyName(of);
  if (!singleKeys.useValue() && isSingleKey(of)) return null;
  return (
    <kbd
      aria-hidden
      data-name={name}
      className={cn(KEY_CLASS, "opacity-80 after:content-[attr(data-name)] max-md:hidden", className)}
    />
  );
}
