import { type Query, type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { QUEUE_KEY } from "@/components/workspace/use-queue";

const NAME = "holdshort.live";
const RETRY_MS = 3000;

/** A body follows its review's version, and can be megabytes. Reading again would cancel a further page that is on its way. */
const isLive = ({ queryKey: [subject, , part], state }: Query) =>
  (subject === QUEUE_KEY[0] && !(state.fetchStatus === "fetching" && state.fetchMeta?.fetchMore)) ||
  (subject === "review" && part !== "body");

/** One round of reads at a time, and one more if anything changed during it. */
function refresher(client: QueryClient): () => Promise<void> {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await client.invalidateQueries({ predicate: isLive });
    }
    running = false;
  };
}

/** Keeps a stream open until `signal` is aborted. A browser gives up on one after an error status, so this does not. */
function stream(onChange: () => void, signal: AbortSignal): Promise<void> {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  function connect() {
    source = new EventSource("/api/ui/live");
    let heard = false;
    source.onmessage = () => {
      heard = true;
      onChange();
    };
    source.onerror = () => {
      // A stream ends with its sign-in, and a read tells the page so.
      if (heard) onChange();
      source?.close();
      timer = setTimeout(connect, RETRY_MS);
    };
  }
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    connect();
    signal.addEventListener("abort", () => {
      source?.close();
      clearTimeout(timer);
      resolve();
    });
  });
}

/** One tab holds the stream and tells the others. When it goes, the next takes over. */
function shareStream(onChange: () => void, signal: AbortSignal): void {
  const tabs = new BroadcastChannel(NAME);
  tabs.onmessage = onChange;
  signal.addEventListener("abort", () => tabs.close());
  const tell = () => {
    tabs.postMessage(null);
    onChange();
  };
  navigator.locks.request(NAME, { signal }, () => stream(tell, signal)).catch(() => undefined);
}

function streamWhileVisible(onChange: () => void, signal: AbortSignal): void {
  let shown = new AbortController();
  function follow() {
    shown.abort();
    shown = new AbortController();
    if (!document.hidden) void stream(onChange, shown.signal);
  }
  follow();
  document.addEventListener("visibilitychange", follow, { signal });
  signal.addEventListener("abort", () => shown.abort());
}

/** Reads again when the server says that something changed. Polling goes on behind it, for a stream that is held up. */
export function useLive(): void {
  const client = useQueryClient();
  useEffect(() => {
    const stop = new AbortController();
    // Over HTTP/1.1 all tabs share six connections. Plain HTTP has no locks with which to share one stream.
    const listen = "locks" in navigator ? shareStream : streamWhileVisible;
    listen(refresher(client), stop.signal);
    return () => stop.abort();
  }, [client]);
}
