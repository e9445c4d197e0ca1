import { SelectedReview } from "@/components/queue/selected-review";

/** The review is read off the address in the browser, since a step to the next one does not come to the server. */
export default function ReviewPage() {
  return <SelectedReview />;
}
