import type { ReactNode } from "react";
import { ForgetReads } from "@/components/accounts/forget-reads";
import { Wordmark } from "@/components/ui/wordmark";

export const dynamic = "force-dynamic";

export default function PublicLayout({ children }: { children: ReactNode }) {
  return (
    <main className="min-h-dvh bg-canvas px-4 pt-10 pb-10 sm:pt-[16vh]">
      <div className="mx-auto flex max-w-sm flex-col gap-6">
        <Wordmark className="self-center text-lg" />
        {children}
      </div>
      <ForgetReads />
    </main>
  );
}
