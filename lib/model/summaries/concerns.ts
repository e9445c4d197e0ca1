import type { Concern, Issue } from "@/db/types";
import { ABSENT, checkProse, type ProseRules } from "@/lib/model/grounding/check";
import { findQuotation, MAX_QUOTE_LENGTH, type Quotable } from "./quotations";
import type { RaisedConcern } from "./types";

export const MAX_CONCERNS = 5;
const MAX_CONCERN_LENGTH = 300;

const SAYS_NONE =
  /^\W*(?:none|n\/a|nothing|(?:there (?:is|are) )?no (?:\w+ )?(?:concerns?|issues?|problems?))\b(?:\W*$| (?:found|was|were|here|with|to))/i;

/** Checks a reply's concerns, and gives each the passage that it quotes. */
export function concernsIn(quotables: Quotable[], rules: ProseRules) {
  const locate = (quote: string) => findQuotation(quote, quotables);

  function faultsOf({ quote, concern }: RaisedConcern, at: string): Issue[] {
    if (SAYS_NONE.test(concern)) return [{ pointer: at, detail: "This is no concern. Leave it out of the list." }];
    const detail = `The quotation ${ABSENT}. Copy a few words from one place exactly, in at most ${MAX_QUOTE_LENGTH} characters, or leave the concern out.`;
    return [
      ...checkProse(`${at}/concern`, concern, { ...rules, maxLength: MAX_CONCERN_LENGTH }),
      ...(locate(quote) ? [] : [{ pointer: `${at}/quote`, detail }]),
    ];
  }

  return {
    check: (raised: RaisedConcern[]): Issue[] =>
      raised.length > MAX_CONCERNS
        ? [{ pointer: "/concerns", detail: `Give the ${MAX_CONCERNS} that matter most.` }]
        : raised.flatMap((each, index) => faultsOf(each, `/concerns/${index}`)),
    resolve(raised: RaisedConcern[]): { concerns: Concern[]; unverified: number } {
      const distinct = [...new Map(raised.map((each) => [each.concern, each])).values()];
      const meant = distinct.filter(({ concern }) => !SAYS_NONE.test(concern));
      const concerns = meant.slice(0, MAX_CONCERNS).flatMap((each) => {
        const found = faultsOf(each, "").length === 0 && locate(each.quote);
        return found ? { text: each.concern, ...found } : [];
      });
      return { concerns, unverified: meant.length - concerns.length };
    },
  };
}
