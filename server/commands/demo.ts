import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { checkHealth } from "@/lib/insights/health/check";
import { applyPolicy } from "@/lib/policy/apply";
import { writePast } from "@/server/demo/past/write-past";
import type { Story } from "@/server/demo/stories/story";
import { printBanner } from "@/server/process/banner";
import { reasonOf } from "@/server/process/failure";
import { untilAborted, withLifetime } from "@/server/process/lifetime";
import { type AddressFlags, loadSettings } from "@/server/process/settings";
import { play, say } from "../demo/agent";
import { addSampleUsers, sampleAgents } from "../demo/cast";
import { planHistory } from "../demo/history";
import { SAMPLE_POLICY } from "../demo/policy";
import { codeEdit } from "../demo/stories/code-edit";
import { failedPayout, incidentHandover, unclearQuarter, unfinishedTranslation } from "../demo/stories/handoffs";
import { deployment, migration } from "../demo/stories/operations";
import { refund } from "../demo/stories/refunds";
import { serve } from "../serve";

const STORIES = [
  deployment,
  migration,
  codeEdit,
  failedPayout,
  incidentHandover,
  unfinishedTranslation,
  unclearQuarter,
];
const FIRST_TICKET = 4711;

export function demo(flags: AddressFlags): Promise<void> {
  const settings = loadSettings(flags);
  return withLifetime(async (lifetime) => {
    const { stopping } = lifetime;
    const dataFolder = mkdtempSync(join(tmpdir(), "holdshort-demo-"));
    lifetime.defer(() => rmSync(dataFolder, { recursive: true, force: true }));

    const throwAway = { ...settings, dataFolder, databaseUrl: undefined, secret: undefined, sso: undefined };
    const { localUrl, publicUrl } = await serve(lifetime, throwAway);
    // The terminal is for the agents' own account of what happens.
    runtime().log.level = "warn";

    const users = await addSampleUsers();
    await applyPolicy(COMMAND_LINE, SAMPLE_POLICY);
    const asAgent = sampleAgents(localUrl, stopping);
    const past = planHistory(new Date());
    for (const { agent } of past.scenes) await asAgent(agent);
    await writePast(past);
    await checkHealth();

    printBanner(`The Holdshort demo is ready at ${publicUrl}`, [
      ...(localUrl === publicUrl ? [] : [`Listening on  ${localUrl}`, ""]),
      "Sign in as any of these. The admin sees everything.",
      "",
      ...users.map(({ email, password }) => `${email.padEnd(22)}${password}`),
      "",
      "Decide a review, and watch its agent resume below. A deployment takes two people.",
      "All of it is sample data, and is deleted when you stop.",
    ]);

    /** False if the agent was cut off. */
    async function perform(story: Story): Promise<boolean> {
      try {
        await play(await asAgent(story.agent), story);
        return true;
      } catch (error) {
        if (!stopping.aborted) say(story.agent, `gives up: ${reasonOf(error)}.`);
        return false;
      }
    }
    for (const story of STORIES) void perform(story);
    // Tickets never run out, so there is always something to decide.
    for (let ticket = FIRST_TICKET; await perform(refund(ticket)); ) ticket++;
    await untilAborted(stopping);
  });
}
