import { Callout } from "@/components/ui/callout";
import { Time } from "@/components/ui/time";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { useWorkspace } from "@/components/workspace/workspace";
import { plural, truncate } from "@/lib/base/text";
import { commentsByOthers, type ReviewState } from "@/lib/reviews/types";

/** Short enough to leave the call on the screen. */
const QUOTED_LENGTH = 280;

/** The timeline is at the foot of the page, where a colleague's "do not approve" would be read too late. */
export function ColleagueComment({ state }: { state: ReviewState }) {
  const { user } = useWorkspace();
  const comments = commentsByOthers(state, user.id);
  const latest = comments.at(-1);
  const isOpen = state.review.status === "pending" || state.can.revoke || state.can.lift || state.can.settle;
  if (!latest || !isOpen) return null;
  const quoted = truncate(latest.text.replace(/\s+/g, " "), QUOTED_LENGTH);
  return (
    <Callout
      role="note"
      tone="warning"
      title={
        <>
          <AgentLine text={latest.by.name} /> commented <Time at={latest.at} />
        </>
      }
    >
      <AgentText text={quoted} className="quoted block" />
      {latest.text.length > QUOTED_LENGTH && <p>The whole comment is in the timeline.</p>}
      {comments.length > 1 && <p>The timeline has {plural(comments.length - 1, "earlier comment")} by colleagues.</p>}
    </Callout>
  );
}
