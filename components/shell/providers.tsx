"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import dynamic from "next/dynamic";
import { ThemeProvider } from "next-themes";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { type ReactNode, useState } from "react";
import { InputListener } from "./input-listener";

const Toasts = dynamic(() => import("./toasts").then((module) => module.Toasts), { ssr: false });

// Whether the server can be reached is found out by asking it: it may be on this very machine, with no network at all.
const defaultOptions = {
  queries: { networkMode: "always", retry: false, staleTime: 1000 },
  mutations: { networkMode: "always" },
} as const;

export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }) {
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange nonce={nonce}>
      <QueryClientProvider client={client}>
        <NuqsAdapter>
          <InputListener>{children}</InputListener>
        </NuqsAdapter>
        <Toasts />
      </QueryClientProvider>
    </ThemeProvider>
  );
}
