import { expect, test, vi } from "vitest";
import { withRuntime } from "@/test/database";
import { isTimeout, withTimeLimit } from "./time-limit";

withRuntime();

/** Time passes and the processor is not used, as when other programs have the host. */
const waitForProcessor = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

test("time in which the work could not run does not count", () => {
  const onStop = vi.fn();
  const work = () => {
    waitForProcessor(onStop.mock.calls.length ? 0 : 10_000);
    return "done";
  };
  expect(withTimeLimit(300, work, onStop)).toBe("done");
  expect(onStop).toHaveBeenCalled();
});

test("work that uses up its time is stopped", () => {
  const endless = () => {
    for (;;);
  };
  expect(() => withTimeLimit(50, endless)).toThrow(expect.toSatisfy(isTimeout));
});
