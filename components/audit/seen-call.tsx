import { useQuery } from "@tanstack/react-query";
import { readJson } from "@/components/browser/requests";
import { Button } from "@/components/ui/button";
import { Skeleton } from "@/components/ui/skeleton";
import { JsonValue } from "@/components/values/json-value";
import type { DecisionRow } from "@/lib/audit/types";
import type { JsonText } from "@/lib/reviews/types";
import { CallFrame, NotKept } from "./call-frame";

/** Read only when a row is opened, since arguments may be large. */
function SeenArguments({ review, digest }: { review: string; digest: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: ["seen arguments", review, digest],
    queryFn: () =>
      readJson<{ arguments: JsonText | null }>(`audit/arguments?${new URLSearchParams({ review, digest })}`),
  });
  if (data?.arguments) return <JsonValue json={data.arguments} className="rounded-lg border bg-surface px-3 py-2" />;
  if (data) return <NotKept />;
  if (!error) return <Skeleton className="h-16" />;
  return (
    <p role="alert" className="flex flex-wrap items-center gap-2 text-danger">
      Its arguments could not be read.
      <Button onClick={() => refetch()}>Try again</Button>
    </p>
  );
}

/** The call at the version that was decided. */
export function SeenCall({ row: { review_id, data } }: { row: DecisionRow }) {
  if (data.tool === null || !review_id || !data.seen_arguments_digest) return null;
  return (
    <CallFrame tool={data.tool}>
      <SeenArguments review={review_id} digest={data.seen_arguments_digest} />
    </CallFrame>
  );
}
