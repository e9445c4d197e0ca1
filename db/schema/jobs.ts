import { pgTable, text } from "drizzle-orm/pg-core";
import { instant } from "../columns";

/** The job runners that are alive. The jobs themselves are in graphile-worker's own schema. */
export const jobRunners = pgTable("job_runners", {
  id: text().primaryKey(),
  seenAt: instant().notNull().defaultNow(),
});
