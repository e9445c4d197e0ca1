import { expect, test } from "vitest";
import { newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { listReplies, removeReply, saveReply } from "./saved-replies";
import { MAX_REPLIES } from "./types";

withRuntime();

test("a reply is saved once, and only its owner sees or removes it", async () => {
  const [owner, other] = [await newUser("operator"), await newUser("admin")];
  await saveReply(owner, { text: " Ask for the receipt. " });
  const [saved, ...rest] = await saveReply(owner, { text: "Ask for the receipt." });
  expect([saved.text, rest]).toEqual(["Ask for the receipt.", []]);
  expect(await removeReply(other, saved.id)).toEqual([]);
  expect(await listReplies(owner)).toEqual([saved]);
  expect(await removeReply(owner, saved.id)).toEqual([]);
});

test("the limits hold, also for replies that are saved at once", async () => {
  const user = await newUser("operator");
  for (const text of [" ", "x".repeat(1001), 7])
    await expect(saveReply(user, { text })).rejects.toMatchObject({ code: "invalid_request" });
  await Promise.allSettled(Array.from({ length: MAX_REPLIES + 3 }, (_, n) => saveReply(user, { text: `Reply ${n}` })));
  expect(await listReplies(user)).toHaveLength(MAX_REPLIES);
});
