import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { addUser } from "@/lib/accounts/add-user";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { PASSWORD } from "@/test/accounts";
import { agentClient, withApi } from "@/test/api";
import { ok } from "@/test/client";
import { endTask, times } from "@/test/insights";
import { startMailServer } from "@/test/mail-server";
import { newChannel, startReceiver, withDeliveries } from "@/test/notifications";
import { startPagerDuty } from "@/test/pagerduty-server";
import { clarification } from "@/test/payloads";
import { startSlack, wordsOf } from "@/test/slack-server";
import { checkHealth } from "./check";
import { readHealth } from "./read";

const t = withApi();
withDeliveries();

/** An agent with 4 clarifications in 20 tasks. */
async function troubledAgent() {
  const agent = await agentClient();
  let ended = 0;
  const work = (count) => times(count, () => endTask(agent, `task-${ended++}`));
  const ask = (count) => times(count, () => agent.create(clarification()));
  await Promise.all([work(20), ask(4)]);
  return { ...agent, work, ask };
}

test("an alert is raised once, by one of many checks, and again only after it has recovered", async () => {
  const agent = await troubledAgent();
  async function check() {
    await times(5, checkHealth);
    const { items } = ok(await t.auditor.get("/audit?actor=Holdshort"));
    const [{ readings }] = (await readHealth(t.auditor.actor, { agent: agent.name })).agents;
    return [readings[0].state, ...items.reverse().map(({ action }) => action)];
  }
  expect(await check()).toEqual(["alert", "alert.raised"]);
  await agent.work(7);
  expect(await check()).toEqual(["recovering", "alert.raised"]);
  await agent.ask(1);
  expect(await check()).toEqual(["alert", "alert.raised"]);
  await agent.work(13);
  expect(await check()).toEqual(["fine", "alert.raised", "alert.cleared"]);
  await agent.ask(2);
  expect(await check()).toEqual(["alert", "alert.raised", "alert.cleared", "alert.raised"]);
});

test("every type of channel tells of an alert and of its end", async () => {
  const agent = await troubledAgent();
  for (const role of ["operator", "manager"])
    await addUser(COMMAND_LINE, { email: `${role}@example.com`, role, password: PASSWORD });
  const [receiver, slack, pager, mail] = await Promise.all([
    startReceiver(),
    startSlack(),
    startPagerDuty(),
    startMailServer(),
  ]);
  const hook = await newChannel("webhook", { url: receiver.url });
  const told = [
    hook,
    await newChannel("slack_webhook", slack.webhook),
    await newChannel("slack_app", slack.app),
    await newChannel("pagerduty", { ...pager.settings, health_alerts: true }),
    await newChannel("email", mail.settings),
  ];
  const untold = [
    await newChannel("pagerduty", pager.settings),
    await newChannel("webhook", { url: receiver.url }, { agent: agent.name }),
    await newChannel("slack_webhook", slack.webhook, { queues: ["managers"] }),
  ];
  async function check() {
    await checkHealth();
    await Promise.all(told.map((channel) => channel.settle()));
  }

  await check();
  await check();
  const text = `${agent.name} asked for 4 clarifications and ended 20 tasks in the last 7 days (20%; the threshold is 15%).`;
  const url = `http://127.0.0.1:3000/insights?agent=${agent.name}&period=7d`;
  expect(slack.messages.map(wordsOf)).toEqual([expect.stringContaining(text), expect.stringContaining(text)]);
  expect(pager.alerts).toMatchObject([{ open: true, client_url: url, payload: { source: agent.name } }]);
  expect(mail.mails).toMatchObject([{ recipients: ["manager@example.com"], text: expect.stringContaining(url) }]);

  await agent.work(20);
  await check();
  const events = receiver.requests.map(({ body, headers }) => new Webhook(hook.generated.secret).verify(body, headers));
  expect(events).toMatchObject([
    { type: "alert.raised", data: { agent: agent.name, signal: "clarifications", value: 20, text, url } },
    { type: "alert.cleared", data: { alert_id: events[0].data.alert_id, value: 10 } },
  ]);
  expect(slack.messages.slice(2).map(wordsOf)).toEqual(Array(2).fill(expect.stringContaining("Recovered")));
  expect([pager.actions(), pager.alerts[0].open]).toEqual([["trigger", "resolve"], false]);
  expect(mail.mails.map(({ subject }) => subject)).toEqual([
    `Alert for ${agent.name}: clarification rate`,
    `Recovered for ${agent.name}: clarification rate`,
  ]);
  for (const channel of untold) expect(await channel.log()).toEqual([]);
});

test("a retry never pages for an alert that has ended", async () => {
  const agent = await troubledAgent();
  const pager = await startPagerDuty();
  const channel = await newChannel("pagerduty", { ...pager.settings, health_alerts: true });
  pager.script({ status: 429, headers: { "retry-after": "3600" } });
  await checkHealth();
  await channel.logOnce(([first]) => first?.state === "retrying");
  await agent.work(20);
  await checkHealth();
  expect(await channel.settle()).toMatchObject([{ state: "dropped" }, { state: "delivered" }]);
  expect(pager.alerts).toEqual([]);
});
