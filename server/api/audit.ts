import { auditQuery, listAudit } from "@/lib/audit/list";
import { type Endpoint, json } from "./endpoint";
import { auditRow, content, pageOf } from "./shapes";

export const auditEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/audit",
    operationId: "listAudit",
    tag: "Audit",
    summary: "Read the audit history, newest first",
    description: "For managers, auditors and admins.",
    request: { query: auditQuery },
    responses: { 200: content(pageOf(auditRow), "One page.") },
    handle: async ({ caller, query }) => json(await listAudit(caller, query)),
  },
];
