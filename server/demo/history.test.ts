import { expect, test } from "vitest";
import { addAgent } from "@/lib/agents/add-agent";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { readHealth } from "@/lib/insights/health/read";
import { suggestRules } from "@/lib/insights/health/suggest";
import { readInsights } from "@/lib/insights/read";
import { applyPolicy } from "@/lib/policy/apply";
import { writePast } from "@/server/demo/past/write-past";
import { newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { addSampleUsers } from "./cast";
import { planHistory } from "./history";
import { SAMPLE_POLICY } from "./policy";

withRuntime();

test("the sample past fills every chart, has one alert and one suggestion, and agrees with its audit rows", async () => {
  const past = planHistory(new Date());
  await addSampleUsers();
  await applyPolicy(COMMAND_LINE, SAMPLE_POLICY);
  for (const name of new Set(past.scenes.map(({ agent }) => agent))) await addAgent(COMMAND_LINE, name);
  await writePast(past);

  const auditor = await newUser("auditor");
  const { total, steps } = await readInsights(auditor, {});
  for (const figure of "person policy approve edit reject answer expired escalated succeeded failed unknown".split(" "))
    expect(total[figure], figure).toBeGreaterThan(0);
  expect([total.backlog, steps.some(({ backlog }) => backlog > 0)]).toEqual([0, true]);
  const readings = (await readHealth(auditor, {})).agents.flatMap(({ readings }) => readings);
  expect(readings.filter(({ state }) => state === "alert")).toMatchObject([
    { agent: "sample-content", signal: "clarifications" },
  ]);
  expect(await suggestRules(auditor, {})).toMatchObject([{ tool: "extend_trial" }]);

  const sql = runtime().db.$client;
  const unaudited = await sql`
    select number from reviews r, lateral (values
      ('review.created', created_at), ('review.resumed', resumed_at),
      ('review.(approved|edited|rejected|answered|requeued)', decided_at),
      ('review.expired', case status when 'expired' then deadline end)) as step (action, at)
    where step.at is not null
      and not exists (select from audit a where a.review_id = r.id and a.action ~ step.action and a.at = step.at)`;
  expect(unaudited).toHaveLength(0);
  expect(await sql`select from audit where at > now()`).toHaveLength(0);
});

test("at whatever time the demo starts, its plan is repeatable and one agent asks too often", () => {
  for (let hours = 0; hours < 7 * 24; hours += 5) {
    const now = new Date(2026, 5, 1, hours);
    const { scenes, tasks } = planHistory(now);
    const lately = ({ agent, at }) => agent === "sample-content" && at > now.getTime() - 7 * 86_400_000;
    expect(scenes.filter(lately).length / tasks.filter(lately).length).toBeGreaterThan(0.17);
  }
  expect(planHistory(new Date(2026, 5, 1))).toEqual(planHistory(new Date(2026, 5, 1)));
});
