import { Undo2 } from "lucide-react";
import { Tabs } from "radix-ui";
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { plural } from "@/lib/base/text";
import { MASK } from "@/lib/masking/types";
import type { Issue, JsonText } from "@/lib/reviews/types";
import { ArgumentsForm } from "./arguments-form";
import { CodeEditor } from "./code-editor";
import { focusControl } from "./controls";
import { IssueList } from "./issue-list";
import { marksOf } from "./problems";
import { isFormable, LARGE_TEXT } from "./source";
import { useIssues } from "./use-issues";
import { useWide } from "./use-wide";

const SIDE_BY_SIDE_PIXELS = 720;
const TAB_CLASS =
  "h-7 rounded-md px-3 font-medium text-muted hover:text-ink aria-selected:bg-selected aria-selected:text-ink max-md:h-9";

interface EditorProps {
  reviewId: string;
  schema: JsonText | null;
  original: string;
  /** Null while it is untouched. */
  edited: string | null;
  locked: boolean;
  /** Why the server turned the last attempt down. */
  refused: Issue[];
  onChange: (text: string | null) => void;
}

/** One JSON text in two views: side by side where there is room, and otherwise as tabs. */
export function Editor({ reviewId, schema, original, edited, locked, refused, onChange }: EditorProps) {
  const id = useId();
  const text = edited ?? original;
  const change = (next: string) => onChange(next === original ? null : next);
  const { issues, settled, refusal } = useIssues(reviewId, edited, refused);

  const box = useRef<HTMLDivElement>(null);
  const both = useWide(box, SIDE_BY_SIDE_PIXELS) && original.length <= LARGE_TEXT;
  const [tab, setTab] = useState<string>(() => (edited === null || isFormable(edited) ? "form" : "json"));
  const showsForm = both || tab === "form";
  const showsJson = both || tab === "json";
  const marks = useMemo(
    () => (settled && showsJson ? marksOf(text, issues) : undefined),
    [settled, showsJson, text, issues],
  );

  useLayoutEffect(() => {
    // This comes after the decision's form has placed the focus. On a touch screen it would raise the keyboard.
    if (matchMedia("(pointer: fine)").matches) queueMicrotask(() => focusControl(box.current));
  }, []);
  useEffect(() => {
    if (refusal) box.current?.querySelector("[data-issues]")?.scrollIntoView({ block: "nearest" });
  }, [refusal]);

  const panel = (name: string) =>
    !both && { role: "tabpanel", id: `${id}-${name}`, "aria-labelledby": `${id}-${name}-tab` };
  return (
    <div ref={box} className="space-y-2">
      <div className="flex min-h-7 flex-wrap items-center gap-x-3 text-xs">
        {both ? (
          <p className="text-muted">
            {schema
              ? "Types and descriptions come from the agent's schema."
              : "This tool has no schema, so the fields follow the values."}
          </p>
        ) : (
          <Tabs.Root value={tab} onValueChange={setTab}>
            <Tabs.List aria-label="View" className="flex gap-0.5 text-sm">
              {Object.entries({ form: "Form", json: "JSON" }).map(([name, label]) => (
                <Tabs.Trigger
                  key={name}
                  value={name}
                  id={`${id}-${name}-tab`}
                  aria-controls={`${id}-${name}`}
                  className={TAB_CLASS}
                >
                  {label}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
          </Tabs.Root>
        )}
        <p aria-live="polite" className="ml-auto font-medium text-danger">
          {issues.length > 0 && plural(issues.length, "problem")}
          <span className="sr-only">{issues[0] && `. ${issues[0].pointer} ${issues[0].detail}`}</span>
        </p>
        {edited !== null && (
          <Button
            variant="ghost"
            size="sm"
            disabled={locked}
            onClick={() => {
              onChange(null);
              focusControl(box.current);
            }}
          >
            <Undo2 aria-hidden />
            Reset
          </Button>
        )}
      </div>
      <div className={cn(both && "grid grid-cols-2 items-start gap-6")}>
        {showsForm && (
          <div {...panel("form")} className="min-w-0">
            <ArgumentsForm
              schema={schema}
              text={text}
              original={original}
              issues={issues}
              locked={locked}
              onChange={change}
            />
          </div>
        )}
        {showsJson && (
          <div {...panel("json")} className={cn("min-w-0 space-y-1.5", both && "sticky top-2 pt-1")}>
            <CodeEditor
              mode="json"
              label="Arguments, as JSON"
              describedBy={`${id}-about`}
              value={text}
              marks={marks}
              invalid={issues.length > 0}
              locked={locked}
              className="max-h-[50dvh] min-h-32"
              onChange={change}
            />
            <div id={`${id}-about`} className="space-y-1 text-xs text-muted">
              <IssueList issues={issues} depth={0} />
              {original.includes(MASK) && <p>Leave a mask where it is to keep the real value.</p>}
            </div>
          </div>
        )}
      </div>
      {text.length > LARGE_TEXT && (
        <p className="text-xs text-muted">Arguments this large are checked when you review your changes.</p>
      )}
    </div>
  );
}
