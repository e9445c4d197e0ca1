import { z } from "zod";
import { GRANT_ENDINGS } from "@/db/types";
import { count, text } from "./shapes";

const session = z.object({ agent: text, session_id: text });
/** `from` is the number of the review with which it was given. */
const grant = session.extend({ grant_id: text, tool: text, from: count });

export const GRANT_EVENTS = {
  "grant.given": grant.extend({ rule: text, until: text, calls: count, vary: text.array() }),
  "grant.ended": grant.extend({ cause: z.enum(GRANT_ENDINGS), given_by: text, used: count }),
  "session.stopped": session.extend({ note: text.nullable() }),
  "session.started": session.extend({ note: text.nullable() }),
};
