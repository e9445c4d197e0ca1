import { Page } from "./page";
import { Skeleton } from "./skeleton";

/** Stands in for a heading and what follows it, inside a column that is already there. */
export function ContentLoading() {
  return (
    <div role="status" aria-label="Loading the page" className="space-y-3">
      <Skeleton className="h-7 w-48" />
      <Skeleton className="w-2/3" />
      <Skeleton className="mt-6 h-48" />
    </div>
  );
}

export function PageLoading() {
  return (
    <Page>
      <ContentLoading />
    </Page>
  );
}
