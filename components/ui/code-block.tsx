import { cn } from "./cn";
import { CopyButton } from "./copy-button";

/** For text that the product wrote: a command, a key or a link. An agent's text goes in AgentText. */
export function CodeBlock({ code, copyLabel, className }: { code: string; copyLabel?: string; className?: string }) {
  return (
    <div className={cn("flex items-start gap-2 rounded-lg border bg-canvas py-2 pr-2 pl-3", className)}>
      <pre className="min-w-0 flex-1 py-0.5 text-xs/5 wrap-anywhere whitespace-pre-wrap">
        <code>{code}</code>
      </pre>
      <CopyButton text={code} label={copyLabel} />
    </div>
  );
}
