import { useParams, usePathname, useRouter, useSearchParams } from "next/navigation";
import { startTransition, useCallback, useOptimistic } from "react";
import { readListing, searchOf } from "./filters";

export interface Address {
  /** The review beside the queue. */
  id: string | null;
  search: string;
}

export const hrefOf = ({ id, search }: Address): string => `${id ? `/reviews/${id}` : "/"}${search}`;

/**
 * Where the split view is. A move shows before the next key is read, and one from review to review, or from filter to
 * filter, asks the server for no page.
 */
export function useAddress() {
  const router = useRouter();
  const onReviewPage = "id" in useParams();
  const [address, setAddress] = useOptimistic<Address>({
    id: usePathname().split("/")[2] ?? null,
    search: searchOf(readListing(useSearchParams())),
  });
  const go = useCallback(
    (to: Address, how: "push" | "replace" = "push") =>
      startTransition(() => {
        setAddress(to);
        if (onReviewPage === (to.id !== null)) history[`${how}State`](null, "", hrefOf(to));
        else router.push(hrefOf(to));
      }),
    [onReviewPage, router, setAddress],
  );
  return { ...address, go };
}

export type Go = ReturnType<typeof useAddress>["go"];

/** With a modifier, a click on a link is for another tab or window. */
export const isPlainClick = (event: Pick<MouseEvent, "metaKey" | "ctrlKey" | "shiftKey" | "altKey">): boolean =>
  !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
