import { signedInJson } from "@/app/session";
import { listVersions } from "@/lib/policy/versions";

export const GET = signedInJson((user, request) =>
  listVersions(user, { limit: 20, cursor: new URL(request.url).searchParams.get("cursor") || undefined }),
);
