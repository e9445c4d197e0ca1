import { beforeAll, expect, test } from "vitest";
import { decrypt, encrypt } from "@/lib/base/keyring/encrypt";
import { runtime } from "@/lib/base/runtime";
import { listAudit } from "@/lib/history/list";
import { changeChannel } from "@/lib/notifications/delivery/change-channel";
import { listDeliveries } from "@/lib/notifications/delivery/list-deliveries";
import { retryDelivery } from "@/lib/notifications/delivery/retry-delivery";
import { deleteChannel } from "@/lib/notifications/delivery/switch-channel";
import { testChannel } from "@/lib/notifications/delivery/test-channel";
import { newAgent, newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { newChannel, startReceiver } from "@/test/notifications";
import { withSampleDrivers } from "@/test/sample-drivers";
import { listChannelChoices, listChannels } from "./list-channels";
import { addChannel, rotateSecret } from "./save-channel";
import { withoutSecrets } from "./settings";

withRuntime();
withSampleDrivers();

let admin;
beforeAll(async () => {
  admin = await newUser("admin");
});

const PASSWORD = "sample-password";
const pointersOf = (refused) =>
  refused.then(
    () => [],
    (error) => error.details.errors.map(({ pointer }) => pointer),
  );

async function withPassword() {
  const receiver = await startReceiver();
  const channel = await newChannel("people", { url: receiver.url, password: PASSWORD });
  const edit = (settings) => changeChannel(admin, channel.id, { name: channel.name, settings });
  const secretsSent = async () => {
    await testChannel(admin, channel.id);
    const { headers } = receiver.requests.at(-1);
    return [headers["x-password"], headers["x-key"]];
  };
  return { ...receiver, ...channel, edit, secretsSent };
}

test.each(["operator", "manager", "auditor", "agent"])("%s may do nothing with channels", async (role) => {
  const actor = role === "agent" ? await newAgent() : await newUser(role);
  const { id, name, url } = await withPassword();
  const input = { name, settings: { url } };
  const results = await Promise.allSettled([
    addChannel(actor, "people", input),
    changeChannel(actor, id, input),
    changeChannel(actor, id, { enabled: false }),
    ...[rotateSecret, testChannel, deleteChannel, retryDelivery].map((act) => act(actor, id)),
    ...[listChannels, listChannelChoices, listDeliveries].map((list) => list(actor)),
  ]);
  expect(results.map(({ reason }) => reason?.code)).toEqual(Array(10).fill("forbidden"));
});

test("every change is audited, and no secret is stored in the clear or shown again", async () => {
  const channel = await withPassword();
  channel.script({ status: 401, body: `wrong password ${PASSWORD}` });
  expect(await testChannel(admin, channel.id)).toEqual({
    delivered: false,
    detail: "HTTP 401: wrong password [secret]",
  });
  await channel.edit({ url: channel.url });
  await changeChannel(admin, channel.id, { enabled: false });
  expect(await testChannel(admin, channel.id)).toEqual({ delivered: true, detail: null });
  await changeChannel(admin, channel.id, { enabled: true });

  const sql = runtime().db.$client;
  const seen = [
    await listChannels(admin),
    await sql`table channels`,
    await sql`table deliveries`,
    await sql`table audit`,
  ];
  for (const secret of [PASSWORD, channel.generated.key]) expect(JSON.stringify(seen)).not.toContain(secret);

  await rotateSecret(admin, channel.id);
  await deleteChannel(admin, channel.id);
  expect(await sql`select settings, secrets from channels where id = ${channel.id}`).toMatchObject([
    { settings: "{}", secrets: "" },
  ]);
  const rows = (await listAudit(admin, {})).items.filter(({ data }) => data.channel_id === channel.id);
  expect(rows.reverse().map(({ action }) => action.replace("channel.", ""))).toEqual([
    "created",
    "tested",
    "edited",
    "disabled",
    "tested",
    "enabled",
    "secret_rotated",
    "deleted",
  ]);
  await expect(channel.edit({ url: channel.url })).rejects.toMatchObject({ code: "not_found" });
});

test("an edit keeps the secrets that it leaves blank, and can replace or remove one", async () => {
  const { url, edit, secretsSent, generated, id } = await withPassword();
  expect((await edit({ url, password: " " })).generated).toEqual([]);
  expect(await secretsSent()).toEqual([PASSWORD, generated.key]);
  await edit({ url, password: "another" });
  expect(await secretsSent()).toEqual(["another", generated.key]);
  await edit({ url, password: null });
  const [key] = (await rotateSecret(admin, id)).generated;
  expect(await secretsSent()).toEqual(["", key.value]);
  expect(key.value).not.toBe(generated.key);
});

test("no secret follows a channel to a new destination", async () => {
  const { url, edit, secretsSent, generated } = await withPassword();
  expect(await pointersOf(edit({ url: `${url}/new` }))).toEqual(["/settings/password"]);
  const [key] = (await edit({ url: `${url}/new`, password: "anew" })).generated;
  expect(await secretsSent()).toEqual(["anew", key.value]);
  expect(key.value).not.toBe(generated.key);
});

test("bad input is refused at its field", async () => {
  const { name, url } = await withPassword();
  const { name: agent } = await newAgent();
  const add = (rest, type = "people") =>
    pointersOf(addChannel(admin, type, { name: "new", settings: { url }, ...rest }));
  expect(await add({ name })).toEqual(["/name"]);
  expect(await add({ name: " " })).toEqual(["/name"]);
  expect(await add({ queues: ["nowhere"] })).toEqual(["/queues"]);
  expect(await add({ priorities: ["soon"] })).toEqual(["/priorities/0"]);
  expect(await add({ agent })).toEqual(["/agent"]);
  expect(await add({ agent: "nobody" }, "program")).toEqual(["/agent"]);
  expect(await add({ settings: {} })).toEqual(["/settings/url"]);
  expect(await add({ settings: { url: "not an address" } })).toEqual(["/settings/url"]);
  expect(await add({ settings: { url, key: "chosen" } })).toEqual(["/settings/key"]);
  await expect(addChannel(admin, "pigeon", { name: "new", settings: {} })).rejects.toThrow(/no such type/);
  await expect(deleteChannel(admin, "not an id")).rejects.toMatchObject({ code: "not_found" });
});

test("encrypted text opens only unchanged, and only for its owner", () => {
  const stored = encrypt("é sample", "one");
  expect(decrypt(stored, "one")).toBe("é sample");
  expect(encrypt("é sample", "one")).not.toBe(stored);
  expect(() => decrypt(stored, "two")).toThrow();
  expect(() => decrypt(stored.slice(0, -4), "one")).toThrow();
});

test("a reply that repeats part of a secret address loses that part", () => {
  const secret = "https://chat.example.com/in/abcdefgh1234?token=ijklmnop5678";
  expect(withoutSecrets("Cannot POST /in/abcdefgh1234 with ijklmnop5678", [secret])).toBe(
    "Cannot POST [secret] with [secret]",
  );
});
