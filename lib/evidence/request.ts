import { agrees, isUsersWords, wordsIn } from "@/lib/payloads/fields/conversation";
import type { Message } from "@/lib/payloads/types";
import type { Passage } from "./types";

/** A proposal gives its total last, so a long text keeps its end too. */
const ROOM = { user: [300, 150], agent: [420, 330], earlierAgent: [140, 160] } as const;
/** Of a longer text, only this much is tidied at each end. */
const READ = 20_000;

/** Lines run on to save room. A mark stays between them, or a price and the number of the next item would read as one. */
const tidy = (text: string) =>
  text
    .split("\n")
    .map((line) =>
      line
        .trim()
        .replace(/^(?:[-*•] (?!\s*\d)|#{1,6} )/, "")
        .replace(/\s+/g, " "),
    )
    .filter(Boolean)
    .map((line, index, lines) => (index === lines.length - 1 || /(?:[:!?]|\D\.)\**$/.test(line) ? line : `${line} ·`))
    .join(" ");

function shorten(whole: string, [head, tail]: readonly [number, number]): Pick<Passage, "text" | "end"> {
  const start = tidy(whole.slice(0, READ));
  if (whole.length <= READ && start.length <= head + tail + 40) return { text: start, end: null };
  const end = tidy(whole.slice(-READ)).slice(-tail);
  // Half of a number or of an id would read as a whole one.
  return {
    text: start.slice(0, head).replace(/ \S*$/, "").toWellFormed(),
    end: end.replace(/^\S* /, "").toWellFormed(),
  };
}

/** What the agent had last said when the user wrote the message at `index`, if it has spoken since their last one. */
function proposalBefore(messages: Message[], index: number): { index: number; words: string } | null {
  const said: string[] = [];
  let last = -1;
  for (let at = index - 1; at >= 0; at--) {
    const message = messages[at];
    if (!message || isUsersWords(message)) break;
    const words = message.speaker === "agent" ? wordsIn(message) : "";
    if (!words && said.length) break;
    if (!words) continue;
    said.unshift(words);
    last = Math.max(last, at);
  }
  return last < 0 ? null : { index: last, words: said.join("\n") };
}

/**
 * The user's first request, their latest words, and what the agent had proposed before those. If the user agreed one
 * turn earlier and no tool has run since, that proposal and its yes come too.
 */
export function findRequest(messages: Message[]): Passage[] {
  const turns = messages.flatMap((message, index) => (isUsersWords(message) ? { index, words: wordsIn(message) } : []));
  const [first, previous, latest] = [turns[0], turns.at(-2), turns.at(-1)];
  if (!first || !latest) return [];
  const isStillOpen = (from: number) => !messages.slice(from, latest.index).some(({ speaker }) => speaker === "tool");
  const agreedEarlier = previous && !agrees(latest.words) && agrees(previous.words) && isStillOpen(previous.index);
  const chosen = [...new Set([first, agreedEarlier ? previous : first, latest])];
  return chosen.flatMap((turn, rank) => {
    const earlier = chosen[rank - 1];
    const skipped = earlier ? turns.indexOf(turn) - turns.indexOf(earlier) - 1 : 0;
    const proposal = rank > 0 || agrees(turn.words) ? proposalBefore(messages, turn.index) : null;
    const passage = (speaker: "user" | "agent", { index, words }: typeof turn, skipped: number): Passage => ({
      speaker,
      place: { in: "messages", index },
      ...shorten(words, ROOM[speaker === "agent" && turn !== latest ? "earlierAgent" : speaker]),
      skipped,
    });
    return proposal
      ? [passage("agent", proposal, skipped), passage("user", turn, 0)]
      : [passage("user", turn, skipped)];
  });
}
