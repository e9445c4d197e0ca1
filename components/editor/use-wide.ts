import { type RefObject, useLayoutEffect, useState } from "react";

/** Whether an element is at least this many pixels wide. */
export function useWide(ref: RefObject<HTMLElement | null>, width: number): boolean {
  const [wide, setWide] = useState(false);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => setWide(element.offsetWidth >= width);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref, width]);
  return wide;
}
