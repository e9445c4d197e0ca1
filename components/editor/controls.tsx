import { KeyRound } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { Textarea } from "@/components/ui/textarea";
import { readString } from "@/components/values/members";
import type { Shape } from "@/components/values/shapes";
import type { TextKind } from "@/components/values/text-kind";
import { escapeHidden } from "@/lib/base/hidden-characters";
import { truncate } from "@/lib/base/text";
import { optionsOf } from "./choose-shape";
import { CodeEditor } from "./code-editor";
import { isUnfinished, typedOf, writeJson, writeNumber, writeString } from "./source";

/** Past this, the browser's own field is slow. */
const LONGEST_PLAIN = 5000;

export interface ControlProps {
  /** Undefined for a required field that is not there. */
  source: string | undefined;
  id: string;
  label: string;
  describedBy: string;
  invalid: boolean;
  locked: boolean;
  onChange: (source: string) => void;
}

const attributesOf = ({ id, label, describedBy, invalid }: ControlProps) => ({
  id,
  "aria-label": label,
  "aria-describedby": describedBy,
  "aria-invalid": invalid,
  "data-control": true,
});

const AS_TYPED = { spellCheck: false, autoCapitalize: "none", autoCorrect: "off", autoComplete: "off" };

export const focusControl = (within: Element | null): void =>
  within?.querySelector<HTMLElement>("[data-control]")?.focus();

/** The browser's own field would turn CRLF into LF, and shows nothing for a hidden character. */
const needsEditor = (text: string) => text.length > LONGEST_PLAIN || text.includes("\r") || escapeHidden(text) !== text;

export function TextControl({ kind, ...props }: ControlProps & { kind: TextKind | null }) {
  const { source, locked, onChange } = props;
  const text = useMemo(() => readString(source ?? '""'), [source]);
  const [rich, setRich] = useState(kind !== null && kind !== "text");
  if (!rich && needsEditor(text)) setRich(true);

  // A paste can bring the editor in, and the focus goes with it.
  const box = useRef<HTMLDivElement>(null);
  const typed = useRef<string>(null);
  useEffect(() => {
    if (rich && typed.current === text) focusControl(box.current);
    typed.current = null;
  }, [rich, text]);

  return (
    <div ref={box}>
      {rich ? (
        <CodeEditor
          {...props}
          mode={kind ?? "text"}
          value={text}
          className={cn(kind === null && "min-h-8")}
          onChange={(value) => onChange(writeString(value))}
        />
      ) : (
        <Textarea
          {...attributesOf(props)}
          {...AS_TYPED}
          value={text}
          readOnly={locked}
          rows={kind ? 4 : 1}
          className={cn(
            "field-sizing-content max-h-72 font-mono wrap-anywhere md:py-[5px] md:text-[0.78125rem]/5",
            kind ? "min-h-18" : "resize-none max-md:min-h-11 max-md:py-[11px]",
          )}
          onChange={(event) => {
            typed.current = event.target.value;
            onChange(writeString(event.target.value));
          }}
          onKeyDown={(event) => {
            // A line break slipped into a name would be hard to see. Shift+Enter still makes one.
            const plainEnter = event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing;
            if (plainEnter && !kind) event.preventDefault();
          }}
        />
      )}
    </div>
  );
}

/** A text field, since the browser's number field rounds, and reports half a number as none. */
export function NumberControl(props: ControlProps) {
  const source = props.source ?? "";
  // What is typed stays as it is until the field is left, and then shows as the number that would be sent.
  const [last, setLast] = useState<{ source: string; typed: string } | null>(null);
  return (
    <Input
      {...attributesOf(props)}
      {...AS_TYPED}
      value={last?.source === source ? last.typed : typedOf(source)}
      readOnly={props.locked}
      className="font-mono md:text-[0.78125rem]"
      onChange={({ target: { value: typed } }) => {
        const written = writeNumber(typed);
        setLast({ source: written, typed });
        props.onChange(written);
      }}
      onBlur={() => setLast(null)}
    />
  );
}

export function ChoiceControl({ shape, ...props }: ControlProps & { shape: Shape }) {
  const options = useMemo(() => optionsOf(shape), [shape]);
  const value = props.source === undefined || isUnfinished(props.source) ? "" : props.source;
  // Quotes are needed only to tell "1" from 1, or to show where a text starts and ends.
  const bare = options.every((option) => /^"\S(?:.*\S)?"$/.test(option));
  return (
    <Select
      {...attributesOf(props)}
      value={value}
      className="font-mono md:*:text-[0.78125rem]"
      onChange={(event) => props.locked || props.onChange(event.target.value)}
    >
      {!options.includes(value) && (
        <option value={value} disabled>
          {truncate(value, 200) || "Choose…"}
        </option>
      )}
      {options.map((option) => (
        <option key={option} value={option}>
          {truncate(bare ? option.slice(1, -1) : option, 200)}
        </option>
      ))}
    </Select>
  );
}

export function JsonControl(props: ControlProps) {
  const source = props.source ?? "";
  // The text has no place for the space around a value.
  const [last, setLast] = useState({ source, typed: typedOf(source) });
  return (
    <CodeEditor
      {...props}
      mode="json"
      value={last.source === source ? last.typed : typedOf(source)}
      onChange={(typed) => {
        const written = writeJson(typed);
        setLast({ source: written, typed });
        props.onChange(written);
      }}
    />
  );
}

export function MaskControl({ label, onReplace }: { label: string; onReplace: () => void }) {
  return (
    <div className="flex min-h-8 items-center gap-2 rounded-md border bg-subtle py-0.5 pr-0.5 pl-2.5 text-muted max-md:min-h-11">
      <KeyRound aria-hidden className="size-3.5 shrink-0" />
      <span className="min-w-0 flex-1">Masked. The agent gets the real value.</span>
      <Button size="sm" aria-label={`Replace ${label}`} onClick={onReplace}>
        Replace
      </Button>
    </div>
  );
}
