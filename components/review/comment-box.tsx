import { type KeyboardEvent, useRef, useState } from "react";
import { unsentKey } from "@/components/browser/unsent-store";
import { KeyHint } from "@/components/keyboard/key-hint";
import { focusAtEnd, keyOf } from "@/components/keyboard/keys";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/textarea";
import { useWorkspace } from "@/components/workspace/workspace";
import { commentAction } from "@/web/actions/teamwork";
import { useChange } from "./use-change";

const BOX_ID = "comment";

export function focusCommentBox(): void {
  const box = document.getElementById(BOX_ID);
  if (box) focusAtEnd(box);
  box?.scrollIntoView({ block: "center" });
}

function load(key: string): string {
  try {
    return sessionStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

function save(key: string, text: string): void {
  try {
    sessionStorage.removeItem(key);
    if (text) sessionStorage.setItem(key, text);
  } catch {
    // Where the browser allows no storage, the text lasts as long as the page.
  }
}

const commentKey = (userId: string, id: string) => unsentKey(userId, `comment.${id}`);

export const unsentComment = (userId: string, id: string): string => load(commentKey(userId, id));

/** What is typed lasts as long as the tab, through reloads and visits to other reviews, or until sign-out. */
export function CommentBox({ id }: { id: string }) {
  const key = commentKey(useWorkspace().user.id, id);
  const [text, setText] = useState(() => load(key));
  const { send, pending, error } = useChange(id);
  const form = useRef<HTMLFormElement>(null);

  function write(next: string) {
    setText(next);
    save(key, next);
  }

  /** Out of the box, single keys work again. */
  function leave() {
    if (form.current?.contains(document.activeElement)) form.current.focus();
  }

  async function post() {
    if (!text.trim() || !(await send(() => commentAction(id, text)))) return;
    leave();
    write("");
  }

  function onKeyDown(event: KeyboardEvent) {
    const pressed = keyOf(event.nativeEvent);
    if (event.nativeEvent.isComposing || (pressed !== "mod+enter" && pressed !== "escape")) return;
    if (pressed === "escape" && event.target === form.current) return;
    // Neither may reach the keys of a decision that is being written.
    event.preventDefault();
    if (pressed === "escape") leave();
    else void post();
  }

  return (
    <form
      ref={form}
      tabIndex={-1}
      className="space-y-2 pt-2 print:hidden"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        void post();
      }}
    >
      <Textarea
        id={BOX_ID}
        rows={2}
        aria-label="Comment"
        placeholder="Leave a comment for colleagues"
        className="field-sizing-content max-h-64 min-h-14"
        value={text}
        readOnly={pending}
        onChange={(event) => write(event.target.value)}
      />
      {error && (
        <p role="alert" className="text-xs text-danger">
          {error}
        </p>
      )}
      {text.trim() && (
        <div className="flex items-center justify-between gap-3">
          <p className="text-xs text-muted">The agent does not see it. It cannot be changed afterwards.</p>
          <Button type="submit" aria-disabled={pending}>
            Comment
            <KeyHint of="mod+enter" />
          </Button>
        </div>
      )}
    </form>
  );
}
