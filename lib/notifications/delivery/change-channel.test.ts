import { expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { findChannel } from "@/lib/notifications/channels/list-channels";
import { withRuntime } from "@/test/database";
import { newChannel } from "@/test/notifications";
import { withSampleDrivers } from "@/test/sample-drivers";
import { changeChannel } from "./change-channel";

withRuntime();
withSampleDrivers();

const newSample = () => newChannel("people", { url: "https://receiver.example.com" });

test("changes of different fields that are made at once all hold", async () => {
  const { id } = await newSample();
  const changes = [{ name: "Renamed" }, { priorities: ["high"] }, { kinds: ["snapshot"] }, { enabled: false }];
  await Promise.all(changes.map((change) => changeChannel(COMMAND_LINE, id, change)));
  expect(await findChannel(COMMAND_LINE, id)).toMatchObject(Object.assign({}, ...changes));
});

test("a change that fails in part is not made at all", async () => {
  const { id, name } = await newSample();
  const sql = runtime().db.$client;
  await sql`alter table channels add constraint stays_on check (disabled_at is null) not valid`;
  await expect(changeChannel(COMMAND_LINE, id, { name: "Half done", enabled: false })).rejects.toThrow();
  await sql`alter table channels drop constraint stays_on`;
  expect(await findChannel(COMMAND_LINE, id)).toMatchObject({ name, enabled: true });
});
