"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { Fragment } from "react";
import { isOutage, readJson } from "@/components/browser/requests";
import { sessionHref, sessionIdFrom, sessionQuery } from "@/components/labels/session-address";
import { RunButton } from "@/components/runs/run-button";
import { StopCallout } from "@/components/runs/stop-callout";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DeadEnd } from "@/components/ui/dead-end";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { PageHeader } from "@/components/ui/page-header";
import { PageLoading } from "@/components/ui/page-loading";
import { AgentLine } from "@/components/values/agent-text";
import { plural } from "@/lib/base/text";
import type { SessionPage } from "@/lib/reviews/types";
import { SessionStep } from "./session-step";

const POLL_MS = 3000;

function NoSession() {
  return (
    <DeadEnd title="Session not found">
      There is no session at this address, or its reviews are in queues that you are not a member of.
    </DeadEnd>
  );
}

function OtherAgents({ agents, id }: { agents: string[]; id: string }) {
  if (!agents.length) return null;
  return (
    <p className="border-t pt-4 text-muted">
      The same session id was also used by{" "}
      {agents.map((agent, index) => (
        <Fragment key={agent}>
          {index > 0 && ", "}
          <Link href={sessionHref(agent, id)} prefetch={false} className="link text-ink">
            <AgentLine text={agent} />
          </Link>
        </Fragment>
      ))}
      .
    </p>
  );
}

function Session({ agent, id, mayDecide }: { agent: string; id: string; mayDecide: boolean }) {
  const query = useInfiniteQuery({
    queryKey: ["session", agent, id],
    queryFn: ({ pageParam }) => readJson<SessionPage>(`session?${sessionQuery(agent, id)}&cursor=${pageParam}`),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    refetchInterval: ({ state: { error } }) => (!error || isOutage(error)) && POLL_MS,
  });
  const first = query.data?.pages[0];
  if (first?.total === 0 || (query.error && !isOutage(query.error))) return <NoSession />;
  if (!first) {
    if (!query.errorUpdateCount) return <PageLoading />;
    return (
      <EmptyState
        icon={CircleAlert}
        level={1}
        title="The session did not load"
        className="h-full"
        action={<Button onClick={() => query.refetch()}>Try again</Button>}
      >
        The server did not answer. This page keeps trying.
      </EmptyState>
    );
  }

  const reviews = query.data?.pages.flatMap((page) => page.items) ?? [];
  return (
    <Page className="max-w-3xl">
      <PageHeader
        title={
          <>
            Session <AgentLine mono text={id} className="text-lg font-medium" />
          </>
        }
        description={
          <>
            {plural(first.total, "review")} from <AgentLine text={agent} className="font-medium text-ink" /> that you
            may see, oldest first.
          </>
        }
        actions={
          mayDecide && <RunButton run={{ agent, session_id: id, review_id: null }} isStopped={first.stop !== null} />
        }
      />
      {first.stop && <StopCallout stop={first.stop} />}
      {query.error && (
        <Callout tone="warning" role="status" title="The server is out of reach">
          What is shown may be out of date. This page keeps trying.
        </Callout>
      )}
      <ol aria-label="Reviews of this session">
        {reviews.map((review, index) => (
          <SessionStep key={review.id} review={review} before={reviews[index - 1]} />
        ))}
      </ol>
      {query.hasNextPage && (
        <Button pending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show later reviews
        </Button>
      )}
      <OtherAgents agents={first.other_agents} id={id} />
    </Page>
  );
}

export function SessionScreen({ mayDecide }: { mayDecide: boolean }) {
  const search = useSearchParams();
  const [agent, id] = [search.get("agent"), search.get("id")];
  return agent && id ? <Session agent={agent} id={sessionIdFrom(id)} mayDecide={mayDecide} /> : <NoSession />;
}
