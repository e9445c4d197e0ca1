import { listVersions } from "@/lib/policy/versions";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson((user, request) =>
  listVersions(user, { limit: 20, cursor: new URL(request.url).searchParams.get("cursor") || undefined }),
);
