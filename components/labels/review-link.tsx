import Link from "next/link";

/** Without an id, it names a review that the reader may not open. */
export function ReviewLink({ id, number }: { id: string | null; number: number }) {
  if (id === null) return `review #${number} (in another queue)`;
  return (
    <Link href={`/reviews/${id}`} prefetch={false} className="link">
      review #{number}
    </Link>
  );
}
