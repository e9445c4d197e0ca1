import { logFailure } from "@/lib/base/log-failure";
import { followChanges } from "@/lib/events/live";
import { currentSignInId, currentUser } from "@/web/signed-in";

const LINES = { changed: "data: changed\n\n", quiet: ":\n\n" };

const HEADERS = {
  "content-type": "text/event-stream",
  // Compression and nginx's buffer would each hold a line back.
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

/** Server-sent events that say only that the page should read again. */
export async function GET(request: Request): Promise<Response> {
  const signInId = await currentSignInId();
  // 204 is how a browser is told that there is no stream for it.
  if (!signInId || !(await currentUser())) return new Response(null, { status: 204 });
  const changes = followChanges(signInId, request.signal);
  const lines = new ReadableStream<string>({
    async pull(controller) {
      const change = await changes.next().catch((error) => logFailure("the live stream", error));
      if (change && !change.done) controller.enqueue(LINES[change.value]);
      else controller.close();
    },
  });
  return new Response(lines.pipeThrough(new TextEncoderStream()), { headers: HEADERS });
}
