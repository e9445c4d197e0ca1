import { BookmarkPlus } from "lucide-react";
import { Button } from "@/components/ui/button";
import { AgentLine } from "@/components/values/agent-text";
import { useReplies } from "@/components/workspace/use-replies";
import { MAX_REPLY_LENGTH } from "@/lib/accounts/types";
import { textMayHoldSecret } from "./may-hold-secret";

interface SavedRepliesProps {
  note: string;
  locked: boolean;
  /** A reply is added to what is typed, and never replaces it. */
  onNote: (note: string) => void;
  /** The button that was pressed may be gone, so the focus needs a place. */
  onDone: () => void;
}

/** It stands above the note, so that it moves neither the note nor the buttons below when it changes. */
export function SavedReplies({ note, locked, onNote, onDone }: SavedRepliesProps) {
  const { replies, error, save } = useReplies();
  const typed = note.trim();
  const maySave =
    typed !== "" &&
    typed.length <= MAX_REPLY_LENGTH &&
    !textMayHoldSecret(typed) &&
    replies?.every(({ text }) => text !== typed);
  return (
    <>
      {error && (
        <p role="alert" className="text-xs text-danger">
          {error}
        </p>
      )}
      {replies && replies.length > 0 && (
        <ul aria-label="Saved replies" className="flex flex-wrap gap-1.5">
          {replies.map(({ id, text }) => (
            <li key={id} className="max-w-56">
              <Button
                size="sm"
                title={text}
                disabled={locked}
                className="max-w-full font-normal"
                onClick={() => {
                  if (!note.includes(text)) onNote([typed, text].filter(Boolean).join(" "));
                  onDone();
                }}
              >
                <AgentLine text={text} className="truncate" />
              </Button>
            </li>
          ))}
        </ul>
      )}
      <div className="relative mb-0 h-0">
        {maySave && (
          <Button
            variant="ghost"
            size="sm"
            className="absolute -top-1 right-0 max-md:-top-3"
            onClick={() => save(typed).then(onDone)}
          >
            <BookmarkPlus aria-hidden />
            Save as a reply
          </Button>
        )}
      </div>
    </>
  );
}
