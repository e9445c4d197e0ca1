import { fork } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createDatabase } from "@/test/create-database";
import { checkpoint, TOOL } from "./checkpoint";
import { client } from "./http";
import { byTurns, median, medianMs, rate, timeMs } from "./measure";
import { type Figure, round } from "./report";
import { openStage, SMALL_AMOUNT, type Stage } from "./stage";

/** Many short turns, since a shared machine changes its speed within seconds. */
const TURNS = 21;

interface Peer {
  cycle(checkpoint: object): Promise<void>;
  close(): Promise<unknown>;
}

async function openLangGraph(databaseUrl: string): Promise<Peer> {
  const peer = await import(pathToFileURL(resolve("bench/peers/langgraph.js")).href);
  return peer.openLangGraph(databaseUrl);
}

async function openFloor(databaseUrl: string): Promise<Peer> {
  const server = fork("bench/peers/floor.js", [databaseUrl]);
  const [url] = await once(server, "message");
  const send = client(url);
  return {
    async cycle(body) {
      const { id } = await send<{ id: string }>("POST", "/post", body);
      await send("POST", `/decide/${id}`, {});
      await send("POST", `/resume/${id}`, {});
    },
    close: async () => server.disconnect(),
  };
}

/** From a call of the TypeScript client's `guard` that a rule allows until its tool starts. */
async function allowedCallOn({ server, key }: Stage): Promise<() => Promise<number>> {
  const { guard, Holdshort } = await import(pathToFileURL(resolve("sdk/typescript/dist/index.js")).href);
  const tool = { name: TOOL.name, inputSchema: TOOL.input_schema, run: (_args: object) => performance.now() };
  const refund = guard(tool, new Holdshort({ url: server.url, apiKey: key }));
  return async () => {
    const { pending_action, ...context } = checkpoint(SMALL_AMOUNT);
    const called = performance.now();
    return (await refund(pending_action.arguments, { context })) - called;
  };
}

async function medianOf(sample: () => Promise<number>, times: number): Promise<number> {
  const samples: number[] = [];
  while (samples.length < times) samples.push(await sample());
  return median(samples);
}

/** Post, decide and resume, beside LangGraph's pause and the floor. */
export async function measureCycle(): Promise<Figure[]> {
  const database = await createDatabase();
  const peers = {
    holdshort: await openStage(),
    langGraph: await openLangGraph(database.url),
    floor: await openFloor(database.url),
  };
  const work = (peer: Peer) => () => peer.cycle(checkpoint());
  try {
    await byTurns(peers, (peer: Peer) => rate(work(peer), 15), 1);
    const rates = await byTurns(peers, (peer: Peer) => rate(work(peer), 2), TURNS);
    const times = await byTurns(peers, (peer: Peer) => medianMs(work(peer), 50), TURNS);
    const lone = { allowed: await allowedCallOn(peers.holdshort), langGraph: () => timeMs(work(peers.langGraph)) };
    await medianOf(lone.allowed, 1500);
    const { allowed, langGraph } = await byTurns(lone, (sample) => medianOf(sample, 50), TURNS);
    const compared = ({ holdshort, langGraph, floor }: typeof rates, unit: string) =>
      `${round(holdshort)}${unit}, which is ${round(holdshort / langGraph)} times LangGraph's ${round(langGraph)}${unit}. The floor: ${round(floor)}${unit}`;
    return [
      {
        measure: "Post, decide and resume: cycles a second at 32 concurrent",
        result: compared(rates, ""),
        goal: "3 times or more",
        met: rates.holdshort >= 3 * rates.langGraph,
      },
      {
        measure: "The same cycle alone: median time",
        result: compared(times, " ms"),
        goal: "0.5 times or less",
        met: times.holdshort <= times.langGraph / 2,
      },
      {
        measure: "A call that a rule allows, through `guard`, until the tool starts",
        result: `One request and ${round(allowed)} ms, which is ${round(allowed / langGraph)} times LangGraph's lone cycle of ${round(langGraph)} ms`,
        goal: "0.5 times or less",
        met: allowed <= langGraph / 2,
      },
    ];
  } finally {
    for (const peer of Object.values(peers)) await peer.close();
    await database.drop();
  }
}
