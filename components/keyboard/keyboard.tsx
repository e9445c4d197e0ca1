"use client";

import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { commandFor, currentWait, useCommands } from "./commands";
import { KeyHint } from "./key-hint";
import { ariaKeys, isSingleKey, isTyping, keyOf, PALETTE_KEY } from "./keys";
import { listen, type Signal } from "./listen";
import { onDemand } from "./on-demand";
import { KeySignal } from "./signal";

const usePalette = onDemand(() => import("./palette"));
const useHelp = onDemand(() => import("./help"));

export interface Place {
  href: string;
  label: string;
}

/** Listens for the keys of all commands, and opens the palette and the help. */
export function Keyboard({ places }: { places: Place[] }) {
  const [open, setOpen] = useState<"palette" | "help" | null>(null);
  const [text, setText] = useState("");
  const [signal, setSignal] = useState<Signal | null>(null);
  function close() {
    setOpen(null);
    setText("");
  }
  const palette = usePalette(open === "palette", close);
  const help = useHelp(open === "help", close);

  useCommands([{ label: "Keyboard shortcuts", key: "?", group: "Preferences", run: () => setOpen("help") }]);

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    // A browser that fills in a form sends this event with no key.
    if (!event.key || event.defaultPrevented || event.isComposing) return;
    if (document.querySelector("[role=dialog], [role=alertdialog], [role=menu]")) return;
    const key = keyOf(event);
    if (open) {
      // Its script is still on the way. What is typed meanwhile is meant for it.
      if (key === "escape") close();
      if (!isSingleKey(key)) return;
      event.preventDefault();
      setText(text + event.key);
      return;
    }
    // Single keys are the model's.
    if (key !== PALETTE_KEY && (isTyping(event.target) || isSingleKey(key))) return;
    const command = key === PALETTE_KEY ? { disabled: false, run: () => setOpen("palette") } : commandFor(key);
    if (!command || command.disabled) return;
    event.preventDefault();
    if (event.repeat) return;
    if (currentWait() === "saving") setSignal({ dropped: "wait" });
    else command.run();
  });

  const isOpen = useEffectEvent(() => open !== null);
  useEffect(() => listen(setSignal, () => isOpen()), []);

  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  return (
    <>
      <Button
        variant="ghost"
        aria-keyshortcuts={ariaKeys(PALETTE_KEY)}
        className="-mr-3 px-2 font-normal max-md:hidden"
        onClick={() => setOpen("palette")}
      >
        <Search aria-hidden />
        Commands
        <KeyHint of={PALETTE_KEY} />
      </Button>
      <KeySignal signal={signal} onExpire={() => setSignal(null)} />
      {palette && <palette.Palette places={places} text={text} onText={setText} onClose={close} />}
      {help && <help.Help onClose={close} />}
    </>
  );
}
