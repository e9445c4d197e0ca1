import { Bot, CircleHelp, ScrollText, UserRound, Wrench } from "lucide-react";
import type { Notes } from "@/components/values/json-value";
import { toPath } from "@/lib/base/json/pointer";
import type { Origin, Source } from "@/lib/evidence/types";
import { SourceLink } from "./sources";

const SOURCES = {
  user: { Icon: UserRound, short: "user", long: "the user's words" },
  tool: { Icon: Wrench, short: "tool", long: "a tool's result" },
  system: { Icon: ScrollText, short: "system", long: "the agent's instructions" },
  agent: { Icon: Bot, short: "agent only", long: "the agent's own words only" },
  unknown: { Icon: CircleHelp, short: "unknown", long: "the words of an unknown speaker" },
} satisfies Record<Source["speaker"], unknown>;

const MARK =
  "-my-0.5 inline-flex h-6 min-w-6 items-center justify-center gap-1 align-top font-sans text-xs whitespace-nowrap select-none";

/** A match is drawn in no colour, since it proves nothing. Only the lack of one stands out. */
function Mark({ origin: { pointer, source }, isCompact }: { origin: Origin; isCompact: boolean }) {
  if (!source) return <span className={`${MARK} ml-1.5 text-warning`}>not in the run</span>;
  const { Icon, short, long } = SOURCES[source.speaker];
  const label = `${toPath(pointer).join(" ")} is in ${long}`;
  return (
    <SourceLink
      source={source.place}
      excerpt={source.excerpt}
      label={label}
      className={`${MARK} text-muted ${source.speaker === "agent" ? "ml-1.5" : ""}`}
    >
      <Icon aria-hidden className="size-3" />
      {(!isCompact || source.speaker === "agent") && <span className="link">{short}</span>}
    </SourceLink>
  );
}

/** Where each value of the call is also found, and what its ids stand for. */
export function notesOn(origins: Origin[]): Notes {
  const byPointer = new Map(origins.map((origin) => [origin.pointer, origin]));
  return {
    mark(pointer, isCompact) {
      const origin = byPointer.get(pointer);
      return origin && <Mark origin={origin} isCompact={isCompact} />;
    },
    remark: (pointer) => byPointer.get(pointer)?.standsFor ?? null,
  };
}
