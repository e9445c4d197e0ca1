"use client";

import { Toaster } from "sonner";

export function Toasts() {
  return (
    <Toaster
      className="print:hidden"
      position="top-center"
      toastOptions={{
        unstyled: true,
        className:
          "flex w-full items-center gap-2 rounded-lg border bg-surface px-3 py-2.5 font-sans text-sm shadow-lg",
      }}
    />
  );
}
