import { checkpoint, TOOL } from "./checkpoint";
import { byTurns, medianMs, rate } from "./measure";
import { type Figure, round } from "./report";
import { ALLOW_RULE, openStage, SMALL_AMOUNT, type Stage } from "./stage";

/** 199 rules that do not catch the call, and then the one that allows it. */
const manyRules = (toolOf: (index: number) => string) => [
  ...Array.from({ length: 199 }, (_, index) => ({
    name: `rule ${index}`,
    when: { tool: toolOf(index), condition: `args.amount > ${1000 + index} && args.currency == "EUR"` },
    effect: "review",
  })),
  ALLOW_RULE,
];

const allowedCall = (stage: Stage) => async () => {
  const { status } = await stage.post(checkpoint(SMALL_AMOUNT));
  if (status !== "decided") throw new Error("The rule did not allow the call.");
};

export async function measureRules(): Promise<Figure[]> {
  const stages = {
    one: await openStage({ rules: [ALLOW_RULE] }),
    spread: await openStage({ rules: manyRules((index) => (index % 10 ? `tool_${index}_*` : TOOL.name)) }),
    worst: await openStage({ rules: manyRules(() => TOOL.name) }),
  };
  try {
    await byTurns(stages, (stage) => rate(allowedCall(stage), 4), 1);
    const { one, spread, worst } = await byTurns(stages, (stage) => medianMs(allowedCall(stage), 200));
    const figure = (conditions: number, ms: number): Figure => ({
      measure: `A call allowed by the last of 200 rules, with ${conditions} conditions to evaluate`,
      result: `${round(ms)} ms, which is ${round(ms / one)} times the ${round(one)} ms with one rule`,
      goal: "1.5 times or less",
      met: ms <= 1.5 * one,
    });
    return [figure(21, spread), figure(200, worst)];
  } finally {
    for (const stage of Object.values(stages)) await stage.close();
  }
}
