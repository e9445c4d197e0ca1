"use client";

import { PageFailure } from "@/components/shell/page-failure";

export default function RootError({ error }: { error: Error }) {
  return (
    <main className="h-dvh">
      <PageFailure error={error} />
    </main>
  );
}
