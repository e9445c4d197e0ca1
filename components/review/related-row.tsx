import Link from "next/link";
import type { ReactNode } from "react";
import { StatusLabel } from "@/components/labels/labels";
import { ReviewTitle } from "@/components/labels/review-title";
import { cn } from "@/components/ui/cn";
import { useWorkspace } from "@/components/workspace/workspace";
import type { ReviewHead } from "@/lib/reviews/types";

interface RelatedRowProps {
  review: ReviewHead;
  current?: boolean;
  children?: ReactNode;
}

/** Another review, as a link in a list. */
export function RelatedRow({ review, current = false, children }: RelatedRowProps) {
  const { search } = useWorkspace();
  return (
    <li>
      <Link
        href={`/reviews/${review.id}${search}`}
        prefetch={false}
        aria-current={current ? "page" : undefined}
        className={cn(
          "block px-3 py-2 hover:bg-subtle focus-visible:-outline-offset-2 max-md:py-3",
          current && "bg-subtle",
        )}
      >
        <span className="flex items-center gap-2">
          <span className="text-muted tabular-nums">#{review.number}</span>{" "}
          <span className="mr-auto truncate font-medium">
            <ReviewTitle review={review} />
          </span>{" "}
          {current ? <span className="shrink-0 text-xs text-muted">This one</span> : <StatusLabel review={review} />}
        </span>
        {children && <span className="mt-0.5 block text-xs text-muted">{children}</span>}
      </Link>
    </li>
  );
}
