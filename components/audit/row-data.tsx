import type { ReactNode } from "react";
import { type AuditRow, isDecision } from "@/lib/audit/types";
import { WhatChanged, WhatTheySaw } from "./decision-details";
import type { Medium } from "./medium";
import { RecordedData } from "./recorded-data";

/** A decision is laid out as what was seen, beginning with `call`, and what changed. Any other row shows what it recorded. */
export function RowData({ row, call, medium }: { row: AuditRow; call: ReactNode; medium: Medium }) {
  return (
    <>
      {row.data.erased && (
        <p className="text-muted">The text of this row, such as a title or a note, has been erased.</p>
      )}
      {isDecision(row) ? (
        <>
          <WhatTheySaw data={row.data} call={call} medium={medium} />
          <WhatChanged data={row.data} medium={medium} />
        </>
      ) : (
        <RecordedData row={row} medium={medium} />
      )}
    </>
  );
}
