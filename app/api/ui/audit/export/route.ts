import { readFilters, toAuditQuery } from "@/components/audit/filters";
import { exportAudit } from "@/lib/history/export";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson(async (user, request) => {
  const query = Object.fromEntries(new URL(request.url).searchParams);
  const { body, headers } = await exportAudit(user, { ...toAuditQuery(readFilters(query)), format: query.format });
  return new Response(body, { headers: { ...headers, "cache-control": "no-store" } });
});
