import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useLayoutEffect, useRef, useState } from "react";
import { callAction, isOutage, readJson } from "@/components/browser/requests";
import { KeyHint } from "@/components/keyboard/key-hint";
import { keyOf } from "@/components/keyboard/keys";
import { COMMIT_KEY, dropHeldKey, dropRepeatedClick } from "@/components/keyboard/one-step";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Skeleton } from "@/components/ui/skeleton";
import { Textarea } from "@/components/ui/textarea";
import { QUEUE_KEY } from "@/components/workspace/use-queue";
import { plural } from "@/lib/base/text";
import type { BulkCall, BulkResult } from "@/lib/reviews/types";
import { decideManyAction } from "@/web/actions/reviews";
import { BulkItem } from "./bulk-item";

const READ_TIMEOUT_SECONDS = 60;

const WORDS = {
  approve: {
    verb: "Approve",
    noun: "call",
    consequence: "Each call runs once, exactly as shown, when it has all its approvals.",
  },
  reject: { verb: "Reject", noun: "review", consequence: "Nothing runs, and each agent is told to stop." },
};

export interface Bulk {
  type: keyof typeof WORDS;
  ids: string[];
}

interface BulkProps {
  bulk: Bulk;
  note: string;
  onNote: (note: string) => void;
  onDecided: (ids: string[]) => void;
  onClose: () => void;
}

export function BulkDialog(props: BulkProps) {
  const { bulk, onClose } = props;
  const [busy, setBusy] = useState(false);
  // Read once, so that the versions which are sent are the ones that were shown.
  const { data, error } = useQuery({
    queryKey: ["calls", bulk.ids],
    queryFn: () =>
      readJson<BulkCall[]>(`calls?${new URLSearchParams(bulk.ids.map((id) => ["id", id]))}`, READ_TIMEOUT_SECONDS),
    staleTime: "static",
    gcTime: 0,
  });
  const { verb, consequence } = WORDS[bulk.type];
  return (
    <Dialog
      open
      busy={busy}
      onOpenChange={onClose}
      title={`${verb} the selected reviews`}
      description={consequence}
      className="max-h-[calc(100dvh-1.5rem)] max-w-2xl max-sm:p-4 sm:-mt-[8vh] sm:max-h-[88dvh]"
    >
      {data ? (
        <BulkForm {...props} calls={data} busy={busy} onBusy={setBusy} />
      ) : error ? (
        <Callout tone="danger" role="alert" title="The calls did not load">
          {isOutage(error) ? "The server did not answer. Close this and try again." : error.message}
        </Callout>
      ) : (
        <div role="status" aria-label="Loading the calls">
          <Skeleton className="h-40" />
        </div>
      )}
    </Dialog>
  );
}

interface BulkFormProps extends BulkProps {
  calls: BulkCall[];
  busy: boolean;
  onBusy: (busy: boolean) => void;
}

function BulkForm({ bulk: { type, ids }, calls, note, busy, onNote, onBusy, onDecided, onClose }: BulkFormProps) {
  const client = useQueryClient();
  const [results, setResults] = useState<BulkResult[] | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const included = calls.filter(({ barred }) => !barred[type]);
  const leftOut = ids.length - included.length;

  // No call is approved that has not been on screen.
  const list = useRef<HTMLUListElement>(null);
  const [endSeen, setEndSeen] = useState(type === "reject" || included.length === 0);
  // How far the list has been shown without a gap, so that a jump to its end does not count.
  const seenTo = useRef(0);
  function noteEnd() {
    const box = list.current;
    if (!box || box.scrollTop > seenTo.current + 2) return;
    seenTo.current = Math.max(seenTo.current, box.scrollTop + box.clientHeight);
    if (box.scrollHeight - seenTo.current < 2) setEndSeen(true);
  }
  useLayoutEffect(noteEnd);
  useLayoutEffect(() => list.current?.focus(), []);

  async function submit() {
    if (busy) return;
    if (results) return onClose();
    if (included.length === 0) return;
    list.current?.focus();
    if (!endSeen) return list.current?.scrollTo(0, seenTo.current - list.current.clientHeight * 0.1);
    onBusy(true);
    const reviews = included.map(({ review: { id, version } }) => ({ id, version }));
    const result = await callAction(() => decideManyAction({ type, reviews, note: note.trim() ? note : null }));
    onBusy(false);
    setFailure(result.ok ? null : result.message);
    if (!result.ok) return;
    setResults(result.value);
    onNote("");
    list.current?.scrollTo(0, 0);
    onDecided(result.value.filter(({ ok }) => ok).map(({ id }) => id));
    void client.invalidateQueries({ queryKey: QUEUE_KEY });
  }

  const { verb, noun } = WORDS[type];
  const recorded = results?.filter(({ ok }) => ok).length;
  return (
    <form
      className="flex min-h-0 flex-col gap-3"
      onClickCapture={dropRepeatedClick}
      onKeyDownCapture={dropHeldKey}
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
      onKeyDown={(event) => {
        if (keyOf(event) !== COMMIT_KEY || event.nativeEvent.isComposing) return;
        event.preventDefault();
        void submit();
      }}
    >
      <ul
        ref={list}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        aria-label="Calls"
        onScroll={noteEnd}
        className="relative -m-1 min-h-24 space-y-2 overflow-y-auto rounded-lg p-1"
      >
        {[...calls.filter(({ barred }) => barred[type]), ...included].map(({ review, barred, caution }) => (
          <BulkItem
            key={review.id}
            review={review}
            barred={barred[type]}
            caution={caution}
            result={results?.find(({ id }) => id === review.id)}
            onLeave={onClose}
          />
        ))}
      </ul>
      {!results && included.length > 0 && (
        <Field label="Note for each (optional)" className="shrink-0">
          <Textarea
            rows={1}
            dir="auto"
            value={note}
            readOnly={busy}
            className="min-h-8"
            onChange={(event) => onNote(event.target.value)}
          />
        </Field>
      )}
      {failure && (
        <Callout tone="danger" role="alert">
          {failure} Sending it again decides none twice.
        </Callout>
      )}
      <DialogFooter>
        <p role="status" className="mr-auto self-center text-muted empty:hidden max-sm:w-full">
          {results && `${recorded} of ${plural(results.length, "decision")} recorded. `}
          {leftOut > 0 && `${leftOut} left out.`}
        </p>
        {!results && (
          <Button disabled={busy} onClick={onClose}>
            Cancel
          </Button>
        )}
        <Button
          type="submit"
          variant={results || !endSeen ? "secondary" : type === "reject" ? "danger" : "primary"}
          pending={busy}
          disabled={included.length === 0}
        >
          {results ? "Done" : endSeen ? `${verb} ${plural(included.length, noun)}` : "Show the next calls"}
          <KeyHint of={COMMIT_KEY} />
        </Button>
      </DialogFooter>
    </form>
  );
}
