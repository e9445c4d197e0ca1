import { Hand } from "lucide-react";
import dynamic from "next/dynamic";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { type Command, useCommands, usePausedKeys } from "@/components/keyboard/commands";
import { KeyHint } from "@/components/keyboard/key-hint";
import { onDemand } from "@/components/keyboard/on-demand";
import { wordsOf } from "@/components/labels/kind-words";
import { sessionHref } from "@/components/labels/session-address";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { useWorkspace } from "@/components/workspace/workspace";
import { can } from "@/lib/base/permissions";
import type { ReviewState } from "@/lib/reviews/types";
import { assignAction } from "@/web/actions/teamwork";
import { focusCommentBox } from "./comment-box";
import { useChange } from "./use-change";

const CommandMenu = dynamic(() => import("./command-menu").then((module) => module.CommandMenu), {
  ssr: false,
  loading: () => <span className="size-8 shrink-0 max-md:size-11" />,
});
const useDialogs = onDemand(() => import("./teamwork-dialogs"));

/** What a user can do about a review short of deciding it, by button, menu, key or palette. */
export function Teamwork({ state: { review, stop } }: { state: ReviewState }) {
  const { user } = useWorkspace();
  const router = useRouter();
  const { send, error, dismiss } = useChange(review.id);
  const [open, setOpen] = useState<"assign" | "move" | "extend" | "stop" | "start" | null>(null);
  const close = () => setOpen(null);
  const dialogs = useDialogs(open !== null, close);
  usePausedKeys(open !== null);

  const { id, agent, session_id } = review;
  const decides = can(user, "review.decide");
  const disabled = !decides || review.status !== "pending";
  const mine = review.assignee?.id === user.id;
  const take = () => void send(() => assignAction(id, mine ? null : "me"));
  const commands: Command[] = [
    { label: mine ? "Release the review" : "Take the review", key: "t", stake: "change", disabled, run: take },
    { label: "Assign to someone", key: "shift+t", stake: "change", disabled, run: () => setOpen("assign") },
    { label: "Comment", key: "c", stake: "text", disabled: !decides, run: focusCommentBox },
    { label: "Move to another queue", key: "m", stake: "change", disabled, run: () => setOpen("move") },
    { label: "Extend the deadline", key: "d", stake: "change", disabled, run: () => setOpen("extend") },
    {
      label: "Open the session",
      key: "o",
      stake: "change",
      disabled: !session_id,
      run: () => session_id && router.push(sessionHref(agent, session_id)),
    },
    {
      label: stop ? "Start the run again" : "Stop the run",
      disabled: !decides || !session_id,
      run: () => setOpen(stop ? "start" : "stop"),
    },
    {
      label: "Add to the policy's tests",
      disabled: !can(user, "install.configure") || !wordsOf(review).holdsCall || Boolean(review.purged_at),
      run: () => router.push(`/settings/policy?test=${id}`),
    },
  ];
  useCommands(commands);
  const offered = commands.filter((command) => !command.disabled);

  return (
    <div className="-mr-3 flex shrink-0 items-center gap-1 empty:hidden md:-mr-2">
      {!disabled && (
        <Button size="sm" aria-keyshortcuts="t" className="@max-lg:hidden" onClick={take}>
          <Hand aria-hidden />
          {mine ? "Release" : "Take"}
          <KeyHint of="t" />
        </Button>
      )}
      {offered.length > 0 && <CommandMenu commands={offered} />}
      {error && (
        <Callout
          tone="danger"
          role="alert"
          className="absolute inset-x-3 top-14 z-10 shadow-lg"
          action={
            <Button size="sm" onClick={dismiss}>
              Dismiss
            </Button>
          }
        >
          {error}
        </Callout>
      )}
      {dialogs && open === "assign" && <dialogs.AssignDialog review={review} onClose={close} />}
      {dialogs && open === "move" && <dialogs.MoveDialog review={review} onClose={close} />}
      {dialogs && open === "extend" && <dialogs.ExtendDialog review={review} onClose={close} />}
      {dialogs && (open === "stop" || open === "start") && (
        <dialogs.RunDialog change={open} run={{ agent, session_id: session_id ?? "", review_id: id }} onClose={close} />
      )}
    </div>
  );
}
