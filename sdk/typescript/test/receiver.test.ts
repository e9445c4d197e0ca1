import { expect, test } from "vitest";
import { checkReceiver } from "../src/harness/index";

const snapshot = {
  pending_actions: [
    { action_id: "a1", target: "fetch_invoice", depends_on: [] },
    { action_id: "a2", target: "pay", depends_on: ["a1"] },
  ],
};
const pay = (amount) => ({ name: "pay", arguments: { amount } });

test.each([
  ["a1", undefined],
  ["fetch_invoice", undefined],
  [{ name: "fetch_invoice", arguments: { id: 7 } }, undefined],
  [pay(5), pay(5)],
  [pay(5), "a2"],
  [null, null],
])("a receiver that takes %j passes where %j is expected", async (taken, expected) => {
  await expect(checkReceiver(snapshot, async () => taken, expected)).resolves.toBeUndefined();
});

test.each([
  ["a2", undefined, 'The receiver took "a2", and should have taken "a1".'],
  [null, undefined, "took no action"],
  [pay(6), pay(5), '"amount":5'],
  ["pay", pay(5), '"amount":5'],
  ["a1", null, "should have taken no action"],
  [undefined, undefined, "A next action is"],
])("a receiver that takes %j fails where %j is expected", async (taken, expected, message) => {
  await expect(checkReceiver(snapshot, () => taken, expected)).rejects.toThrow(message);
});

test("the receiver gets only what JSON carries, and cannot change what is expected of it", async () => {
  const receiver = (given) => {
    expect(given.at).toBe("1970-01-01T00:00:00.000Z");
    return given.pending_actions.pop().action_id;
  };
  await expect(checkReceiver({ ...snapshot, at: new Date(0) }, receiver)).rejects.toThrow('should have taken "a1"');
  await expect(checkReceiver({}, () => null)).rejects.toThrow("needs a list of pending_actions");
});
