// An answer has no name of its own, so only the question can tell that it holds a secret.

import { spellingsOf } from "./echoes";
import { FOR_OTHERS } from "./for-others";
import { isAddress, isSetting, looksGenerated } from "./looks";
import { hintInWords, hintOfName } from "./names";

const LINK = "for|of|to|on|in|at|from|with|about|that|and|or|so|if|should|shall|do|does|did|can|please";
/** The first group is what is asked for: "the database password" in "What is the database password for the shop?". */
const REQUEST = new RegExp(
  String.raw`\b(?:what|provide|enter|give|send|paste|share|supply|tell|know|needs?|requires?|have)(?:['’]s)? ((?:(?!(?:${LINK}|reset|rotate|revoke|change|delete)\b)[\w'’-]{1,40} ){0,6}?[\w-]{1,40})(?= ?[?.,:(]|$| (?:${LINK})\b)`,
  "gi",
);

function asksOutright(question: string, answer: string): boolean {
  // "Which password?" may be answered with the password, or with some words that say which.
  const worded = /\s/.test(answer) ? question : question.replace(/\bwhich\b/gi, "what");
  const isBareName = /^\S+(?: \S+)?$/.test(question);
  const wanted = isBareName ? [question] : Array.from(worded.matchAll(REQUEST), ([, name = ""]) => name);
  return wanted.some((name) => FOR_OTHERS.hides(answer, hintOfName(name), false));
}

const mayBeSecret = (word: string): boolean => /^\d{6,}$/.test(word) || (looksGenerated(word) && !isAddress(word));

/**
 * All of an answer if the question asks for a secret. If it only mentions one, the words that look like a secret, so
 * that the agent's model can still read an instruction.
 */
export function secretsInAnswer(question: string, answer: string): string[] {
  const whole = answer.trim();
  if (!hintInWords(question) || isSetting(whole.replace(/[.!]$/, ""))) return [];
  const words = whole.split(/\s+/).map((word) => word.replace(/^["'`(]|["'`)]?[.,]?$/g, ""));
  const secrets = words.filter((word) => /[^a-z'’-]/i.test(word) && mayBeSecret(word)).flatMap(spellingsOf);
  return asksOutright(question, whole) ? [answer, ...spellingsOf(whole), ...secrets] : secrets;
}
