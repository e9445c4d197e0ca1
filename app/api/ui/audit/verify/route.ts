import { streamVerification } from "@/lib/audit/chain/stream";
import { signedInJson } from "@/web/signed-in";

export const GET = signedInJson(
  async (user, request) =>
    new Response(streamVerification(user, new URL(request.url).searchParams.get("head")), {
      // A proxy that held the lines back would defeat their purpose.
      headers: {
        "content-type": "application/x-ndjson",
        "cache-control": "no-store, no-transform",
        "x-accel-buffering": "no",
      },
    }),
);
