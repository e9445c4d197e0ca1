"use client";

import { createContext, Fragment, type ReactNode, use, useCallback, useState } from "react";

type Draw = (close: () => void) => ReactNode;

const ShowOverPages = createContext<((draw: Draw) => void) | null>(null);

/** Holds the dialogs that must outlive the row or the page that opened them, and shows them one after another. */
export function OverPages({ children }: { children: ReactNode }) {
  const [waiting, setWaiting] = useState<Draw[]>([]);
  const [closed, setClosed] = useState(0);
  const show = useCallback((draw: Draw) => setWaiting((others) => [...others, draw]), []);
  function close() {
    setWaiting((all) => all.slice(1));
    setClosed(closed + 1);
  }
  return (
    <ShowOverPages value={show}>
      {children}
      <Fragment key={closed}>{waiting[0]?.(close)}</Fragment>
    </ShowOverPages>
  );
}

export function useShowOverPages(): (draw: Draw) => void {
  const show = use(ShowOverPages);
  if (!show) throw new Error("This component belongs inside Shell.");
  return show;
}
