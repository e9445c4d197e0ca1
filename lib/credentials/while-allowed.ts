import type { Access } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { reachOf } from "./holds";
import { recheck } from "./recheck";

/** Passes on each piece only if the caller may still reach what they could. If not it fails, so it never looks whole. */
export const whileAllowed = <Piece>(access: Access, stream: ReadableStream<Piece>): ReadableStream<Piece> =>
  stream.pipeThrough(
    new TransformStream({
      async transform(piece, passed) {
        if (reachOf((await recheck(access)).caller) !== reachOf(access.caller))
          throw new Refusal("forbidden", "Your role or queues changed during this download.");
        passed.enqueue(piece);
      },
    }),
  );
