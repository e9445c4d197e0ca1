import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { keepEarlyInput } from "@/components/shell/early-input";
import { Providers } from "@/components/shell/providers";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Holdshort", template: "%s · Holdshort" },
  description: "Where AI agents stop and wait for a person.",
  robots: { index: false },
  manifest: "/manifest.webmanifest",
  icons: { icon: "/icon.svg", apple: "/apple-touch-icon.png" },
  appleWebApp: { title: "Holdshort" },
};

/** Reading the request also keeps every page from being prerendered, which would leave its scripts without a nonce. */
export default async function RootLayout({ children }: { children: ReactNode }) {
  const nonce = (await headers()).get("x-nonce") ?? undefined;
  return (
    // The theme's class is set before React hydrates.
    <html lang="en" suppressHydrationWarning>
      <head>
        <script nonce={nonce} suppressHydrationWarning>{`(${keepEarlyInput})()`}</script>
      </head>
      <body>
        <Providers nonce={nonce}>{children}</Providers>
      </body>
    </html>
  );
}
