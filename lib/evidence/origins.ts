import { toPath } from "@/lib/base/json/pointer";
import { isObject } from "@/lib/base/json/value";
import { truncate } from "@/lib/base/text";
import { wordsIn } from "@/lib/payloads/fields/conversation";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { wordsOfName } from "@/lib/payloads/fields/wording";
import type { Message } from "@/lib/payloads/types";
import { excerptOf, findWhole, lowered, spellingsOf } from "./match";
import type { Returned } from "./run";
import { LISTS, type Subject, surest } from "./subjects";
import type { Origin, Place, Source } from "./types";
import type { ArgumentValue } from "./values";

interface Searched extends Omit<Source, "excerpt"> {
  text: string;
  lower: string;
}

/** A value such as 1 or "no" is in almost any text. It counts only under its own name, or near a word of that name. */
const isCommon = (text: string) => text.length < 3 && !/^\d\d$/.test(text);
const NEAR = 24;
/** "Bags" and `total_baggages` start alike. */
const STEM = 3;
const MAX_STANDS_FOR = 110;
const MAX_FIELDS = 40;

const isSamePlace = (a: Place, b?: Place) => a.in === b?.in && a.index === b.index;

/** The user comes first, then the touched record, then whichever tool had the value first. The agent comes last. */
function sourcesOf(messages: Message[], results: Returned[], record?: Place): Searched[] {
  const said = (speaker: Source["speaker"]) =>
    messages.flatMap((message, index) =>
      message.speaker === speaker
        ? { speaker, tool: null, place: { in: "messages", index } as const, text: wordsIn(message) }
        : [],
    );
  const returned = results.map(({ tool, place, value }) => ({ speaker: "tool" as const, tool, place, text: value }));
  return [
    ...said("user").reverse(),
    ...returned.filter(({ place }) => isSamePlace(place, record)),
    ...returned.filter(({ place }) => !isSamePlace(place, record)),
    ...said("system"),
    ...said("unknown"),
    ...said("agent").reverse(),
  ].flatMap((source) => (source.text ? { ...source, lower: lowered(source.text) } : []));
}

function sourceOf({ name, text }: ArgumentValue, sources: Searched[]): Source | null {
  const spellings = spellingsOf(text);
  const key = lowered(JSON.stringify(name));
  const underName = spellings.flatMap((spelling) => [`${key}:${spelling}`, `${key}:"${spelling}"`]);
  const stems = wordsOfName(name).flatMap((word) => (word.length < STEM ? [] : word.slice(0, STEM)));
  const isShort = isCommon(text);
  for (const { lower, text: whole, ...source } of sources) {
    const isNearName = (at: number) => {
      const words = lower.slice(Math.max(0, at - NEAR), at + NEAR).split(/\W+/);
      return words.some((word) => stems.some((stem) => word.startsWith(stem)));
    };
    const isData = source.speaker === "tool" && !whole.startsWith('"');
    const found =
      isShort && isData ? findWhole(lower, underName) : findWhole(lower, spellings, isShort ? isNearName : undefined);
    if (found) return { ...source, excerpt: excerptOf(whole, found) };
  }
  return null;
}

const parentOf = ({ pointer }: ArgumentValue) => toPath(pointer).slice(0, -1).join("/");

/** Words speak for themselves, and a figure needs its name. Words that the call has beside the id are not repeated. */
function standsFor(id: ArgumentValue, subject: Subject | undefined, values: ArgumentValue[]): string | null {
  if (!subject || subject.strength < LISTS || !isObject(subject.value)) return null;
  const parts: string[] = [];
  // Of a table such as prices by class, the entry counts that another argument names.
  const chosen = [...subject.value]
    .slice(0, MAX_FIELDS)
    .flatMap(([name, table]) =>
      values.flatMap(({ text }) =>
        isObject(table) && table.has(text) ? [[`${name}.${text}`, table.get(text)] as const] : [],
      ),
    );
  for (const [name, value] of [...subject.value, ...new Map(chosen)]) {
    const text = typeof value === "boolean" ? String(value) : scalarText(value);
    const isInCall = values.some(
      (other) => other.name === name && other.text === text && parentOf(other) === parentOf(id),
    );
    if (!text || text === id.text || text.length > 40 || (isInCall && typeof value === "string")) continue;
    const part = typeof value === "string" && /\p{L}|^\d+[-:]\d/u.test(text) ? text : `${truncate(name, 32)} ${text}`;
    if ([...parts, part].join(" · ").length > MAX_STANDS_FOR) break;
    parts.push(part);
  }
  // An amount beside a card in a list of payments is no balance, so the list is named.
  const lead = subject.strength === LISTS && subject.list ? `in ${truncate(subject.list, 32)}: ` : "";
  return parts.length ? lead + parts.join(" · ") : null;
}

/** `record` is the touched one, whose own id needs no explaining. */
export function findOrigins(
  values: ArgumentValue[],
  messages: Message[],
  results: Returned[],
  subjects: Map<ArgumentValue, Subject[]>,
  record: { id: string; place: Place } | null,
): Origin[] {
  const sources = sourcesOf(messages, results, record?.place);
  if (sources.length === 0) return [];
  return values.flatMap((value) => {
    const source = sourceOf(value, sources);
    // A 2 may have been written as "two", so not finding it says nothing.
    if (!source && isCommon(value.text)) return [];
    const subject = value.text === record?.id ? undefined : surest(subjects.get(value) ?? []);
    return { pointer: value.pointer, source, standsFor: standsFor(value, subject, values) };
  });
}
