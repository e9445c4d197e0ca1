import type { Metadata } from "next";
import { requireUser } from "@/app/session";
import { ReviewPane } from "@/components/review/review-pane";
import { isRefusal } from "@/lib/errors";
import { readState } from "@/lib/reviews/read-state";

interface Props {
  params: Promise<{ id: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  try {
    const { review } = await readState(await requireUser(), (await params).id);
    return { title: `Review #${review.number}` };
  } catch (error) {
    if (isRefusal(error)) return { title: "Review not found" };
    throw error;
  }
}

/** The pane fetches the review as JSON. Passed as props, a long string would lose any half emoji in it. */
export default async function ReviewPage({ params }: Props) {
  const { id } = await params;
  return <ReviewPane key={id} id={id} />;
}
