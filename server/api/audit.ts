import { z } from "zod";
import { headShape } from "@/lib/audit/chain/heads";
import { exportHead } from "@/lib/audit/chain/kept-heads";
import { verifyChain } from "@/lib/audit/chain/verify";
import { whileAllowed } from "@/lib/credentials/while-allowed";
import { exportAudit, exportQuery } from "@/lib/history/export";
import { auditQuery, listAudit } from "@/lib/history/list";
import { type Endpoint, json, reply } from "@/server/api/base/endpoint";
import { auditRow, content, pageOf } from "@/server/api/base/shapes";

const head = headShape.meta({ id: "AuditHead" });
const fault = z.object({
  kind: z.string(),
  audit_id: z.int().nullable(),
  position: z.int().nullable(),
  message: z.string(),
});
const verdict = z.object({ ok: z.boolean(), rows: z.int(), head: head.nullable(), faults: z.array(fault) });

export const auditEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/audit",
    operationId: "listAudit",
    tag: "Audit",
    summary: "Read the audit history, newest first",
    description: "For managers, auditors and admins. A lead gets the rows about the reviews in their queues.",
    request: { query: auditQuery },
    responses: { 200: content(pageOf(auditRow), "One page.") },
    handle: async ({ caller, query }) => json(await listAudit(caller, query)),
  },
  {
    method: "get",
    path: "/audit/export",
    operationId: "exportAudit",
    tag: "Audit",
    summary: "Download the audit history, oldest first",
    description: "For the same readers and rows as the list. It is streamed, and the download is audited.",
    request: { query: exportQuery },
    responses: {
      200: {
        description: "JSON Lines holds each row unchanged. CSV is made safe for a spreadsheet.",
        content: { "application/x-ndjson": { schema: z.string() }, "text/csv; charset=utf-8": { schema: z.string() } },
      },
    },
    async handle({ caller, credential, query }) {
      const { body, headers } = await exportAudit(caller, query);
      return reply(whileAllowed({ caller, credential }, body), 200, headers);
    },
  },
  {
    method: "get",
    path: "/audit/head",
    operationId: "getAuditHead",
    tag: "Audit",
    summary: "Read the newest signed head of the audit chain",
    description: "For managers, auditors and admins. Kept elsewhere, it shows later whether the history was cut short.",
    responses: { 200: content(head, "The head.") },
    refusals: { 404: "not_found", 409: "conflict" },
    handle: async ({ caller }) => json(await exportHead(caller)),
  },
  {
    method: "get",
    path: "/audit/verification",
    operationId: "verifyAudit",
    tag: "Audit",
    summary: "Check every audit row against the signed chain",
    description: "For managers, auditors and admins. It reads the whole history, and changes nothing.",
    responses: { 200: content(verdict, "What was found. `ok` is false if there is any fault.") },
    handle: async ({ caller, request }) => json(await verifyChain(caller, [], request.signal)),
  },
];
