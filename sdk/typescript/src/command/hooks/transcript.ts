import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

/** The records of a host's transcript whose line has `text` in it. A session need not keep a transcript. */
export async function* recordsWith<Shape>(path: unknown, text: string): AsyncGenerator<Shape> {
  if (typeof path !== "string") return;
  try {
    for await (const line of createInterface({ input: createReadStream(path) })) {
      if (line.includes(text)) yield* parsed<Shape>(line);
    }
  } catch {
    // There is no such file.
  }
}

/** The last line may be half written. */
function parsed<Shape>(line: string): Shape[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
