import type { AuditRow } from "@/lib/audit/types";
import { WhatChanged, WhatTheySaw } from "./decision-details";
import { RecordedData } from "./recorded-data";

/** A decision is laid out as what was seen and what changed. Any other row shows what it recorded. */
export function RowData({ row }: { row: AuditRow }) {
  if (!("changes" in row.data)) return <RecordedData row={row} />;
  return (
    <>
      <WhatTheySaw data={row.data} />
      <WhatChanged data={row.data} />
    </>
  );
}
