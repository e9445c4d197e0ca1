import { z } from "zod";
import { count, flag, text } from "./shapes";

/** `checksum` is the one in the file's last line, and `made_at` the time of its snapshot. */
const backup = z.object({ checksum: text, made_at: text });

export const INSTALL_EVENTS = {
  "backup.created": backup,
  "backup.restored": backup.extend({
    /** Whether it took the place of other data. */
    replaced: flag,
    /** How many reviews were decided in the backup, and how many pending. Both may already have run. */
    decided: count,
    pending: count,
  }),
  "audit.exported": z.object({ format: text, filters: z.record(text, z.unknown()) }),
  /** It holds counts, and never the text that was erased. */
  "erasure.completed": z.object({
    erasure_id: text,
    purged: count,
    open: count,
    other_records: count,
    kept_audit_rows: count,
  }),
  "secret.rotated": z.object({ public_key: text, previous_public_key: text }),
};
