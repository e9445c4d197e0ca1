import { useEffect, useRef, useState } from "react";
import type { VerifyLine } from "@/lib/audit/chain/types";

// The head travels in the address, and proxies refuse long ones.
const MAX_HEAD_LENGTH = 2000;

const LOST = { error: "The connection was lost before the check was done. Try again." };

async function* readLines(head: string, signal: AbortSignal): AsyncGenerator<VerifyLine> {
  if (head.length > MAX_HEAD_LENGTH) return yield { error: "That is too long for a kept head. Give the newest alone." };
  const response = await fetch(`/api/ui/audit/verify?${new URLSearchParams({ head })}`, { signal });
  if (!response.ok || !response.body) return yield { error: (await response.json()).message };
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    const newest = lines.at(-1);
    if (newest) yield JSON.parse(newest);
  }
}

/** The latest word on a check of the audit history. Leaving ends the check. */
export function useVerification() {
  const [line, setLine] = useState<VerifyLine | null>(null);
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  async function start(head: string): Promise<void> {
    running.current = new AbortController();
    let latest: VerifyLine = { checked: 0, total: 0 };
    setLine(latest);
    try {
      for await (latest of readLines(head.trim(), running.current.signal)) setLine(latest);
      if ("checked" in latest) setLine(LOST);
    } catch {
      setLine(LOST);
    }
  }

  return { line, start };
}
