import type { Issue, Level } from "@/db/types";
import type { Facts } from "./facts";
import { inventionsIn } from "./inventions";
import { verdictsIn } from "./verdicts";

/** In the detail of every issue that is a fabrication. */
export const ABSENT = "is not in the data";

export interface ProseRules {
  facts: Facts;
  risk: Level;
  maxLength: number;
  optional?: boolean;
}

/** What is wrong with one text of a reply, in words that the model can act on. */
export function checkProse(pointer: string, text: string, { facts, risk, maxLength, optional }: ProseRules): Issue[] {
  if (text.length > maxLength) return [{ pointer, detail: `It is too long. Write at most ${maxLength} characters.` }];
  if (!/\p{L}/u.test(text)) return optional && !text.trim() ? [] : [{ pointer, detail: "Write a sentence here." }];
  return [
    ...inventionsIn(text, facts).map((what) => `${what} ${ABSENT}. Use what is there, or leave it out.`),
    ...verdictsIn(text, risk).map(
      (phrase) => `“${phrase}” decides or plays down the risk. Leave it out, or say that the agent claims it.`,
    ),
  ].map((detail) => ({ pointer, detail }));
}

/** A small model fills a reply with one line over and over. "The data does not tell" can be honest more than once. */
export function checkRepeats(reply: object): Issue[] {
  const texts = Object.entries(reply).filter(
    ([, text]) => typeof text === "string" && text.includes(" ") && !/\b(not (say|tell)|unknown)\b/i.test(text),
  );
  return texts.flatMap(([field, text]) => {
    const [first] = texts.find(([, other]) => other.trim() === text.trim()) ?? [];
    return first === field ? [] : { pointer: `/${field}`, detail: `It repeats "${first}". Say something of its own.` };
  });
}
