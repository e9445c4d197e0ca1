import { Undo2 } from "lucide-react";
import { useMemo } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/textarea";
import { AgentLine } from "@/components/values/agent-text";
import { fieldName } from "@/components/values/changes";
import { escapeHidden } from "@/lib/hidden-characters";
import { parseStored } from "@/lib/json/parse";
import { formatJson } from "@/lib/json/stringify";
import type { Issue, JsonText } from "@/lib/reviews/types";

const MAX_ROWS = 12;

interface ArgumentsEditorProps {
  original: JsonText;
  /** Null while it is untouched. */
  text: string | null;
  locked: boolean;
  errors: Issue[];
  onChange: (text: string | null) => void;
}

/** Edits the arguments as text, which goes to the server as typed, so no digit is lost. */
export function ArgumentsEditor({ original, text, locked, errors, onChange }: ArgumentsEditorProps) {
  const start = useMemo(() => escapeHidden(formatJson(parseStored(original))), [original]);
  const problems = errors.length > 0 && (
    <ul className="space-y-0.5">
      {errors.map(({ pointer, detail }) => (
        <li key={pointer + detail}>
          {pointer ? <AgentLine mono text={fieldName(pointer)} className="font-semibold" /> : "The arguments"}:{" "}
          <AgentLine text={detail} />
        </li>
      ))}
    </ul>
  );
  return (
    <div className="relative">
      <Field
        label="Arguments, as JSON"
        error={problems}
        hint={original.includes("••••••••") && "Leave a mask where it is to keep the real value."}
      >
        <Textarea
          value={text ?? start}
          readOnly={locked}
          rows={Math.max(4, start.split("\n", MAX_ROWS).length)}
          spellCheck={false}
          autoCapitalize="none"
          autoCorrect="off"
          className="max-h-[30dvh] font-mono"
          onChange={(event) => onChange(event.target.value)}
        />
      </Field>
      {text !== null && (
        <Button
          variant="ghost"
          size="sm"
          disabled={locked}
          className="absolute -top-1 right-0"
          onClick={() => onChange(null)}
        >
          <Undo2 aria-hidden />
          Reset
        </Button>
      )}
    </div>
  );
}
