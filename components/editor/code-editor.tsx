import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { cn } from "@/components/ui/cn";
import type { CodeOptions, CodeView } from "./code-view";

/** CodeMirror, fetched when it is first needed. It draws only what is in view, so megabytes stay quick. */
export function CodeEditor({ className, ...props }: CodeOptions & { className?: string }) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<CodeView>(null);
  const [failed, setFailed] = useState(false);
  // Each key is rendered before the next is read, so `value` is never older than the editor's own text.
  const options = { ...props, onChange: (value: string) => flushSync(() => props.onChange(value)) };

  const mount = useEffectEvent((module: typeof import("./code-view")) => {
    if (!host.current) return;
    view.current = module.createCodeView(host.current, options);
    if (document.activeElement === host.current) view.current.focus();
  });
  useEffect(() => {
    let wanted = true;
    import("./code-view").then(
      (module) => wanted && mount(module),
      () => setFailed(true),
    );
    return () => {
      wanted = false;
      view.current?.destroy();
      view.current = null;
    };
  }, []);
  useLayoutEffect(() => view.current?.update(options));

  if (failed) {
    return (
      <p className="rounded-md border border-warning/30 bg-warning-soft px-2.5 py-1.5 text-warning">
        The editor did not load. The server may be out of reach, or upgraded. Reload the page to go on.
      </p>
    );
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it holds the focus until the editor inside it has loaded
    <div
      ref={host}
      tabIndex={-1}
      data-control
      onFocus={(event) => event.target === event.currentTarget && view.current?.focus()}
      className={cn(
        "flex max-h-72 min-h-16 min-w-0 flex-col rounded-md border bg-surface font-mono text-[0.78125rem] max-md:text-[1rem] [&_.cm-scroller]:rounded-[5px]",
        "-outline-offset-1 outline-focus has-[.cm-focused]:outline-2",
        props.invalid ? "border-danger" : "border-control/70",
        className,
      )}
    />
  );
}
