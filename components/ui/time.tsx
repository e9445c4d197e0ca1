"use client";

import { formatSpan, useClock } from "./clock";

const DAY = { year: "numeric", month: "short", day: "numeric" } as const;
const ABSOLUTE = new Intl.DateTimeFormat(undefined, { ...DAY, hour: "2-digit", minute: "2-digit", second: "2-digit" });
const TO_THE_MINUTE = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const FORMATS = { absolute: ABSOLUTE, minute: TO_THE_MINUTE };
const IN_FULL = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "long" });

function relative(ahead: number): string {
  if (Math.abs(ahead) < 5000) return "just now";
  return ahead > 0 ? `in ${formatSpan(ahead)}` : `${formatSpan(ahead)} ago`;
}

interface TimeProps {
  /** ISO 8601. */
  at: string;
  format?: "relative" | keyof typeof FORMATS;
  className?: string;
}

/** The server knows neither the reader's zone nor their clock, so the words appear once the page is in the browser. */
export function Time({ at, format = "relative", className }: TimeProps) {
  const time = Date.parse(at);
  const valid = !Number.isNaN(time);
  const text = useClock((now) =>
    !valid ? at : format === "relative" ? relative(time - now) : FORMATS[format].format(time),
  );
  return (
    <time dateTime={at} title={text && valid ? IN_FULL.format(time) : undefined} className={className}>
      {text ?? "…"}
    </time>
  );
}
