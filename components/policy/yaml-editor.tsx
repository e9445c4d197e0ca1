import type { Ref } from "react";
import type { PolicyIssue } from "@/lib/policy/types";

const LEAST_ROWS = 14;

interface YamlEditorProps {
  ref: Ref<HTMLTextAreaElement>;
  source: string;
  issues: PolicyIssue[];
  onChange: (source: string) => void;
}

export function selectLine(area: HTMLTextAreaElement, line: number): void {
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((offset, text) => offset + text.length + 1, 0);
  area.focus({ preventScroll: true });
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.parentElement?.querySelector(`[data-line="${line}"]`)?.scrollIntoView({ block: "center" });
}

/** As tall as its text, so that the line numbers and the marks behind it need no scrolling of their own. */
export function YamlEditor({ ref, source, issues, onChange }: YamlEditorProps) {
  const count = source.split("\n").length;
  return (
    <div className="space-y-2">
      <div className="relative flex overflow-hidden rounded-lg border border-control/70 font-mono text-xs/5 outline-focus focus-within:outline-2 max-md:text-[1rem]/5">
        <pre aria-hidden className="min-w-10 border-r bg-canvas px-2 py-2 text-right text-muted select-none">
          {Array.from({ length: count }, (_, index) => index + 1).join("\n")}
        </pre>
        {[...new Set(issues.map(({ line }) => line))].map((line) => (
          <div
            key={line}
            data-line={line}
            style={{ top: `${0.5 + (line - 1) * 1.25}rem` }}
            className="pointer-events-none absolute inset-x-0 h-5 border-l-2 border-danger bg-danger/10"
          />
        ))}
        <textarea
          ref={ref}
          aria-label="Policy as YAML"
          aria-invalid={issues.length > 0}
          wrap="off"
          spellCheck={false}
          autoCapitalize="none"
          autoCorrect="off"
          rows={Math.max(LEAST_ROWS, count + 1)}
          value={source}
          onChange={({ target }) => onChange(target.value)}
          className="min-w-0 flex-1 resize-none overflow-y-hidden px-3 py-2 outline-none"
        />
      </div>
      <p className="text-xs text-muted">
        YAML or JSON. To keep it in git, use <code>holdshort policy export</code> and{" "}
        <code>holdshort policy apply FILE</code>.
      </p>
    </div>
  );
}
