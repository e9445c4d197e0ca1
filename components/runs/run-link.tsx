import Link from "next/link";
import { sessionHref } from "@/components/labels/session-address";
import { AgentLine } from "@/components/values/agent-text";
import { MASK } from "@/lib/masking/types";

/** A masked id does not lead to its session, so its link opens one of the session's reviews. */
export function RunLink({ agent, id, reviewId }: { agent: string; id: string; reviewId: string | null }) {
  return (
    <Link
      href={id.includes(MASK) && reviewId ? `/reviews/${reviewId}` : sessionHref(agent, id)}
      prefetch={false}
      className="link"
    >
      <AgentLine text={`${id} of ${agent}`} />
    </Link>
  );
}
