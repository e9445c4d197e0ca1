import { checkpoint } from "./checkpoint";
import { medianMs, memoryMb } from "./measure";
import { type Figure, round } from "./report";
import { openStage } from "./stage";

/** A checkpoint that has grown to this size by the records in its tool history. */
function payloadOf(bytes: number): string {
  const record = (id: number) => ({
    id: 1_000_000 + id,
    item: `Sample item ${id % 97}`,
    price: 12.5,
    note: "Kept in the sample warehouse, on the shelf beside the door, until a sample customer orders it",
  });
  const result = Array.from({ length: bytes / (JSON.stringify(record(96)).length + 1) }, (_, id) => record(id));
  const history = [{ tool: "list_items", arguments: {}, result }];
  return JSON.stringify({ ...checkpoint(), checkpoint_id: undefined, tool_call_history: history });
}

/** Each size has a server of its own, since a peak of memory never falls. */
async function cost(bytes: number): Promise<{ ms: number; mb: number }> {
  const stage = await openStage();
  try {
    await medianMs(stage.cycle, 200);
    const body = payloadOf(bytes);
    const before = memoryMb(stage.server.pid).now;
    const ms = await medianMs(() => stage.cycle(body), 9);
    return { ms, mb: memoryMb(stage.server.pid).peak - before };
  } finally {
    await stage.close();
  }
}

export async function measureLargePayload(): Promise<Figure[]> {
  const [small, large] = [await cost(600_000), await cost(6_000_000)];
  const figure = (what: string, key: "ms" | "mb", unit: string): Figure => ({
    measure: `A cycle with a 6 MB payload: ${what}`,
    result: `${round(large[key])} ${unit}, which is ${round(large[key] / small[key])} times the ${round(small[key])} ${unit} of 600 KB`,
    goal: "12 times or less",
    met: large[key] <= 12 * small[key],
  });
  return [figure("time", "ms", "ms"), figure("growth in memory", "mb", "MB")];
}
