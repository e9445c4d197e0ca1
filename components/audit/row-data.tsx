import type { ReactNode } from "react";
import { type AuditRow, isDecision } from "@/lib/audit/types";
import { WhatChanged, WhatTheySaw } from "./decision-details";
import type { Medium } from "./medium";
import { RecordedData } from "./recorded-data";

/** A decision is laid out as what was seen, beginning with `call`, and what changed. Any other row shows what it recorded. */
export function RowData({ row, call, medium }: { row: AuditRow; call: ReactNode; medium: Medium }) {
  if (!isDecision(row)) return <RecordedData row={row} medium={medium} />;
  return (
    <>
      <WhatTheySaw data={row.data} call={call} medium={medium} />
      <WhatChanged data={row.data} medium={medium} />
    </>
  );
}
