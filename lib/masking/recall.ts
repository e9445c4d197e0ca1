import type { Aim, Span } from "./types";

/**
 * Repeats of a secret take a second walk over the same value. Each aim that this gives is for one such walk, and
 * recalls what the first found in each text, since searching is most of the cost.
 */
export function recalling(aim: Aim): () => Aim {
  const found: Span[][] = [];
  return () => {
    let index = 0;
    return {
      ...aim,
      find(text, hint) {
        if (index === found.length) found.push(aim.find(text, hint));
        return found[index++] ?? [];
      },
    };
  };
}
