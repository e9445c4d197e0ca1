import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useCommands } from "@/components/keyboard/commands";
import { KeyHint } from "@/components/keyboard/key-hint";
import { Input } from "@/components/ui/input";
import { MAX_ID_LENGTH } from "@/lib/base/limits";

const PAUSE_MS = 200;

interface SearchBoxProps {
  words: string;
  onChange: (words: string) => void;
  /** Brings the queue into view, where a review has taken its place. */
  onReveal: () => void;
}

export function SearchBox({ words, onChange, onReveal }: SearchBoxProps) {
  const input = useRef<HTMLInputElement>(null);
  /** What is typed, until the address has it. */
  const [typed, setTyped] = useState<string | null>(null);
  function apply() {
    if (typed === null) return;
    onChange(typed);
    setTyped(null);
  }
  const applyLater = useEffectEvent(apply);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => applyLater(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  function focus() {
    input.current?.focus();
    input.current?.select();
  }
  function start() {
    if (input.current?.offsetParent) return focus();
    onReveal();
    requestAnimationFrame(focus);
  }
  useCommands([{ label: "Search", key: "/", group: "Queue", run: start }]);

  return (
    <search className="group relative min-w-0 flex-1">
      <Search aria-hidden className="pointer-events-none absolute top-1/2 left-2 size-4 -translate-y-1/2 text-muted" />
      <Input
        ref={input}
        type="search"
        aria-label="Search the queue"
        aria-keyshortcuts="/"
        placeholder="Search"
        maxLength={MAX_ID_LENGTH}
        spellCheck={false}
        autoCapitalize="none"
        value={typed ?? words}
        className="border-transparent bg-subtle px-8 max-md:h-9 [&::-webkit-search-cancel-button]:hidden"
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
          event.preventDefault();
          apply();
          // The keys work again, and Tab goes on from here.
          event.currentTarget.blur();
        }}
      />
      <KeyHint
        of="/"
        className="pointer-events-none absolute top-1/2 right-2 -translate-y-1/2 group-focus-within:hidden"
      />
    </search>
  );
}
