import { readOverview } from "@/lib/insights/health/overview";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson((user, request) =>
  readOverview(user, Object.fromEntries(new URL(request.url).searchParams)),
);
