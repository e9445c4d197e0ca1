"use client";

import { CircleAlert } from "lucide-react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export function PageFailure({ error }: { error: Error & { digest?: string } }) {
  return (
    <EmptyState
      icon={CircleAlert}
      level={1}
      title="This page could not be shown"
      className="h-full"
      // A whole reload also mends a tab that was left open over an upgrade.
      action={<Button onClick={() => window.location.reload()}>Reload the page</Button>}
    >
      The server may be restarting, or may have lost its database.
      {error.digest && (
        <>
          {" "}
          If it lasts, an admin can find <code className="text-xs text-ink">{error.digest}</code> in the server's log.
        </>
      )}
    </EmptyState>
  );
}
