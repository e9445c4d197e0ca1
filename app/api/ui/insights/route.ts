import { readAttention } from "@/lib/insights/attention";
import { readHealth } from "@/lib/insights/health/read";
import { suggestRules } from "@/lib/insights/health/suggest";
import { readInsights } from "@/lib/insights/read";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson(async (user, request) => {
  const query = Object.fromEntries(new URL(request.url).searchParams);
  const [insights, health, suggestions, attention] = await Promise.all([
    readInsights(user, query),
    readHealth(user, query),
    suggestRules(user, query),
    readAttention(user, query),
  ]);
  return { insights, health, suggestions, attention };
});
