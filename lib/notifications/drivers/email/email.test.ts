import { eq, sql } from "drizzle-orm";
import { beforeEach, expect, test } from "vitest";
import { users } from "@/db/schema";
import { addUser } from "@/lib/accounts/add-user";
import { changeUser } from "@/lib/accounts/change-user";
import { listUsers } from "@/lib/accounts/list-users";
import { redeemLink } from "@/lib/accounts/redeem-link";
import { resetPassword } from "@/lib/accounts/reset-password";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { chooseEmails, readEmailChoices } from "@/lib/notifications/channels/email-choices";
import { listChannels } from "@/lib/notifications/channels/list-channels";
import { FLOOD } from "@/lib/notifications/delivery/gather";
import { deleteChannel } from "@/lib/notifications/delivery/switch-channel";
import { testChannel } from "@/lib/notifications/delivery/test-channel";
import { applyPolicy } from "@/lib/policy/apply";
import { sweep } from "@/lib/reviews/deadlines/sweep";
import { auditOf, newAddress, PASSWORD, secretOf } from "@/test/accounts";
import { newUser } from "@/test/actors";
import { age, withApi } from "@/test/api";
import { call, callText, ok } from "@/test/client";
import { startMailServer } from "@/test/mail-server";
import { newChannel, until, withDeliveries } from "@/test/notifications";
import { clarification } from "@/test/payloads";

const t = withApi();
withDeliveries();

const POLICY = `rules:
  - { name: two, when: { tool: wire, condition: args.amount > 1000 }, effect: review, approvals: 2 }`;
const NOTHING = { new_from: null, reminders: false, escalations: false };
const refund = (rest) => call("issue_refund", { amount: 80 }, rest);
const subjects = (mails) => mails.map(({ subject }) => subject.replace(/#\d+ from \S+ /, ""));

// The shared users have not accepted their invitations, so each test mails only the people that it adds.
const joined = [];
beforeEach(async () => {
  for (const { email } of joined.splice(0))
    await runtime().db.update(users).set({ disabledAt: sql`now()` }).where(eq(users.email, email));
});

async function newReader(role, choices) {
  const user = await newUser(role);
  await runtime().db.update(users).set({ lastSignedInAt: sql`now()` }).where(eq(users.id, user.id));
  if (choices) await chooseEmails(user, { ...NOTHING, ...choices });
  joined.push(user);
  return user;
}

async function newMailbox() {
  const server = await startMailServer();
  return { ...server, ...(await newChannel("email", server.settings)) };
}

test("each reader gets a message of their own with the real call, in which an agent's text stays text", async () => {
  const readers = [await newReader("operator"), await newReader("manager")];
  await newReader("auditor");
  const box = await newMailbox();
  const args = '{"id":9007199254740993,"price":10.10,"password":"dummy-value","to":"<img src=x>a\\u202eb"}';
  const review = await t.agent.create(callText("refund", args));
  await t.agent.create(clarification({ question: "<b>Which</b>?\r\nBcc: other@example.com\r\n.\r\nQUIT\u202e" }));
  await box.settle();

  const addressed = box.mails.map(({ recipients, to }) => `${recipients} ${to.text}`).sort();
  expect(addressed).toEqual(readers.flatMap(({ email }) => Array(2).fill(`${email} ${email}`)).sort());
  const [mail] = box.to(readers[0]).sort((a, b) => a.subject.localeCompare(b.subject));
  expect(mail.subject).toBe(`Review #${review.number} from ${t.agent.name} needs a decision`);
  for (const part of [mail.text, mail.html]) {
    for (const shown of [review.url, "9007199254740993", "10.10", "a\\u202eb"]) expect(part).toContain(shown);
    expect(part).not.toContain("dummy-value");
  }
  for (const { html, text, headerLines } of box.mails) {
    expect(html).not.toMatch(/<img|<b>|\u202e/);
    expect(text).not.toMatch(/^Bcc|\u202e/m);
    // With its colon, plain or encoded, since a hexadecimal id may spell "bcc".
    expect(JSON.stringify(headerLines)).not.toMatch(/bcc[:=]|refund|Which/i);
  }
});

test("a long call is cut, and the message says so", async () => {
  await newReader("operator");
  const box = await newMailbox();
  await t.agent.create(call("write_file", { text: "word ".repeat(50_000) }));
  const [{ text }] = await box.received(1);
  expect(text).toContain("Only the start of the call");
  expect(text.length).toBeLessThan(15_000);
});

test("users get what they chose, of the reviews in their queues", async () => {
  const everything = await newReader("operator", { new_from: "low", escalations: true });
  const urgent = await newReader("auditor", { new_from: "high" });
  const late = await newReader("manager", { reminders: true, escalations: true });
  const box = await newMailbox();
  const review = await t.agent.create(refund({ risk_level: "low", timeout_threshold: "1h", on_timeout: "escalate" }));
  const pressing = await t.agent.create(refund({ risk_level: "high" }));
  await box.settle();
  ok(await t.operator.decide(pressing, "reject"));
  await age(review, "59 minutes");
  await until(() => box.to(late).length);
  await age(review, "2 minutes");
  await sweep();
  await box.settle();

  expect(subjects(box.to(everything)).sort()).toEqual([
    "High priority: Review needs a decision",
    "Review needs a decision",
  ]);
  expect(subjects(box.to(urgent))).toEqual(["High priority: Review needs a decision"]);
  expect(subjects(box.to(late))).toEqual(["Review is near its deadline", "Review was escalated"]);
});

test.each([
  ["is disabled", ({ email }) => changeUser(COMMAND_LINE, email, { disabled: true })],
  ["has lost sight of the review", ({ email }) => changeUser(COMMAND_LINE, email, { role: "operator" })],
  ["has opted out", (user) => chooseEmails(user, NOTHING)],
])("a waiting message is dropped if its reader %s", async (_, change) => {
  const manager = await newReader("manager");
  const box = await newMailbox();
  box.refuse(451);
  const review = await t.agent.create(refund());
  await box.logOnce(([first]) => first?.state === "retrying");
  await runtime().db.$client`update reviews set queue = 'managers' where id = ${review.id}`;
  await change(manager);
  expect(await box.settle()).toMatchObject([{ state: "dropped" }]);
  expect(box.mails).toEqual([]);
});

test("4xx is tried again as the same message, and 5xx is not", async () => {
  await newReader("operator");
  const box = await newMailbox();
  box.refuse(451, 550);
  await t.agent.create(refund());
  expect(await box.settle()).toMatchObject([{ state: "failed", attempts: 2, detail: expect.stringContaining("550") }]);
  expect(box.refused[1].messageId).toBe(box.refused[0].messageId);
});

test.each(["risk_level", "priority"])("a low %s does not stop the mail about a two-person review", async (field) => {
  await applyPolicy(COMMAND_LINE, POLICY);
  const readers = [await newReader("operator"), await newReader("operator")];
  const box = await newMailbox();
  await t.agent.create(call("wire", { amount: 5000 }, { [field]: "low" }));
  await box.settle();
  expect(readers.map((reader) => box.to(reader).length)).toEqual([1, 1]);
});

test("an edit that raises the priority is mailed to those who have not heard of the review", async () => {
  await applyPolicy(COMMAND_LINE, POLICY);
  const readers = [await newReader("operator"), await newReader("operator", { new_from: "low" })];
  const box = await newMailbox();
  const review = await t.agent.create(call("wire", { amount: 5 }, { risk_level: "low" }));
  await box.settle();
  expect(readers.map((reader) => box.to(reader).length)).toEqual([0, 1]);
  ok(await t.operator.edit(review, '{"amount":5000}'));
  await box.settle();
  expect(readers.map((reader) => box.to(reader).length)).toEqual([1, 1]);
});

test("channels that overlap mail each person once, of the arrival and of the reminder", async () => {
  const readers = [await newReader("operator"), await newReader("manager")];
  const [first, second] = [await newMailbox(), await newMailbox()];
  const review = await t.agent.create(refund({ timeout_threshold: "1h" }));
  await age(review, "59 minutes");
  await second.logOnce((log) => log.length === 4 && log.every(({ state }) => state === "dropped"));
  await first.received(4);
  const expected = ["Review needs a decision", "Review is near its deadline"];
  expect(readers.map((reader) => subjects(first.to(reader)))).toEqual([expected, expected]);
  expect(second.mails).toEqual([]);
  ok(await t.operator.decide(review, "reject"));
});

test.each([451, 550])("the next channel steps in when the first gets %i, and nobody is mailed twice", async (code) => {
  await newReader("operator");
  const [first, second] = [await newMailbox(), await newMailbox()];
  first.refuse(code);
  await t.agent.create(refund());
  await second.received(1);
  await first.settle();
  expect([first.mails.length, second.mails.length]).toEqual([0, 1]);
});

test("a flood becomes a digest", async () => {
  await newReader("operator");
  const box = await newMailbox();
  const reviews = [];
  for (let i = 0; i < FLOOD + 2; i++) reviews.push(await t.agent.create(refund()));
  await box.logOnce((log) => log.filter(({ state }) => state === "gathered").length === 2);
  // Sent without its wait, the digest could overtake a mail that is under way.
  await box.received(FLOOD);
  await box.settle();
  expect(box.mails).toHaveLength(FLOOD + 1);
  expect(box.mails.at(-1).subject).toBe("2 reviews need a decision");
  // Several mails go at once, so any two of the reviews may be the ones that are gathered.
  for (const { url } of reviews) expect(box.mails.filter(({ html }) => html.includes(url))).toHaveLength(1);
}, 60_000);

test("the test button mails the admin who pressed it", async () => {
  await newReader("operator");
  const [admin, box] = [await newUser("admin"), await newMailbox()];
  expect(await testChannel(admin, box.id)).toMatchObject({ delivered: true });
  expect(box.mails).toMatchObject([{ recipients: [admin.email], subject: "Holdshort can send email" }]);
});

test("choices are checked and audited, and only a user has them", async () => {
  const user = await newReader("operator");
  expect(await readEmailChoices(user)).toEqual({ new_from: "medium", reminders: true, escalations: true });
  expect(await auditOf(() => chooseEmails(user, NOTHING))).toMatchObject([
    { action: "user.emails_chosen", data: NOTHING },
  ]);
  expect(await readEmailChoices(user)).toEqual(NOTHING);
  await expect(chooseEmails(user, { ...NOTHING, new_from: "some" })).rejects.toMatchObject({ code: "invalid_request" });
  await expect(chooseEmails(t.agent.actor, NOTHING)).rejects.toMatchObject({ code: "forbidden" });
});

test("someone who was invited and never joined gets no mail about reviews, even after a disable and enable", async () => {
  const reader = await newReader("operator");
  const { email } = await addUser(COMMAND_LINE, { email: newAddress(), role: "operator" });
  for (const disabled of [true, false]) await changeUser(COMMAND_LINE, email, { disabled });
  const box = await newMailbox();
  await t.agent.create(refund());
  await box.settle();
  await box.received(1);
  expect((await box.log()).map(({ recipient }) => recipient)).toEqual([reader.email]);
});

const invite = () => addUser(COMMAND_LINE, { email: newAddress(), role: "operator" });
const linkJobs = () =>
  runtime().db.$client`select payload from graphile_worker._private_jobs where payload->>'purpose' is not null`;
const untilRefused = () => until(async () => (await listChannels(COMMAND_LINE))[0].last_error);

test("invitations and reset links are mailed once there is a channel, and are nowhere stored readable", async () => {
  expect(await invite()).not.toHaveProperty("emailed");
  const box = await newMailbox();
  box.refuse(451);
  const invited = await invite();
  joined.push(invited);
  expect(invited.emailed).toBe(true);
  const error = await untilRefused();
  expect(error).toContain(`The invitation link for ${invited.email} was not sent`);
  expect(JSON.stringify([error, await linkJobs(), t.logged])).not.toContain(secretOf(invited.invite_url));

  await box.settle();
  const [invitation] = await box.received(1);
  expect(invitation).toMatchObject({ recipients: [invited.email], text: expect.stringContaining(invited.invite_url) });
  await redeemLink({
    purpose: "invitation",
    secret: secretOf(invited.invite_url),
    name: "Sample operator",
    password: PASSWORD,
  });

  const reset = await resetPassword(COMMAND_LINE, invited.email);
  const [, mail] = await box.received(2);
  expect(mail).toMatchObject({ subject: "Choose a new Holdshort password", html: expect.stringContaining(reset.url) });
});

test("a link that was replaced while it waited is not sent", async () => {
  const box = await newMailbox();
  box.refuse(451);
  const { email } = await invite();
  await untilRefused();
  const { url } = await resetPassword(COMMAND_LINE, email);
  await until(() => box.settle().then(async () => (await linkJobs()).length === 0));
  expect(box.mails).toMatchObject([{ text: expect.stringContaining(url) }]);
});

test("a bounced invitation stays in the log, and on its user until there is a new link", async () => {
  const box = await newMailbox();
  const errorOf = async ({ email }) =>
    (await listUsers(COMMAND_LINE)).find((user) => user.email === email).link_mail_error;
  box.refuse(550);
  const bounced = await invite();
  await box.settle();
  const sent = await invite();
  const log = await box.settle();
  expect(log).toMatchObject([
    { recipient: bounced.email, reason: "invitation", state: "failed", can_retry: false },
    { recipient: sent.email, state: "delivered" },
  ]);
  expect([await errorOf(bounced), await errorOf(sent)]).toEqual([expect.stringContaining("550"), null]);
  expect(JSON.stringify(log)).not.toContain(secretOf(bounced.invite_url));

  await deleteChannel(COMMAND_LINE, box.id);
  await resetPassword(COMMAND_LINE, bounced.email);
  expect(await errorOf(bounced)).toBeNull();
});
