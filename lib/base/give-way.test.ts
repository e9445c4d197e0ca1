import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { giveWay } from "./give-way";

function compute(ms) {
  for (const end = performance.now() + ms; performance.now() < end; );
}

test("a small request finishes between two stretches of large work, in the order that those came", async () => {
  // The queue is the process's, and the last test file's large work may still be pausing.
  await globalThis.holdshortLargeWork;
  const order = [];
  async function large(name) {
    await giveWay(1_000_000);
    compute(250);
    order.push(name);
  }
  async function small() {
    for (let trip = 0; trip < 2; trip++) {
      await nextTurn();
      await giveWay(100);
    }
    order.push("small");
  }
  await Promise.all([large("first"), large("second"), small(), large("third")]);
  expect(order).toEqual(["first", "small", "second", "third"]);
});
