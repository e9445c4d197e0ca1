import { and, eq, ilike, or, type SQL, sql } from "drizzle-orm";
import { toStoredText } from "@/db/columns";
import { reviews } from "@/db/schema";
import { atAnyStage } from "./stages";

/** The function and its index are in the migrations. Only masked text is in it, so a search cannot guess at a secret. */
const SEARCHED = sql`searched_text(title, summary_text, searched_values, tool, agent, searched_ids)`;

function holding(word: string): SQL | undefined {
  const pattern = `%${toStoredText(word).replace(/[\\%_]/g, "\\$&")}%`;
  const number = /^#?(\d{1,15})$/.exec(word)?.[1];
  return or(
    atAnyStage(ilike(SEARCHED, pattern)),
    eq(reviews.correlationId, word),
    number ? eq(reviews.number, Number(number)) : undefined,
  );
}

/** The reviews that hold every word of a search. */
export const matching = (search: string): SQL | undefined => and(...(search.match(/\S+/g) ?? []).map(holding));
