import { expect, test } from "vitest";
import { startReceiver } from "@/test/notifications";
import { post, readRetryAfter, resultOf } from "./post";

test("the body arrives as it was given, by name as by address", async () => {
  const receiver = await startReceiver();
  const body = '{"id":9007199254740993,"note":"é"}';
  const reply = await post(`${receiver.url.replace("127.0.0.1", "localhost")}/a?b`, { body, headers: { "x-a": "1" } });
  expect(reply).toEqual({ answered: true, status: 200, body: "ok", retryAfterMs: null });
  expect(receiver.requests).toMatchObject([{ path: "/a?b", body, headers: { "x-a": "1" } }]);
});

test("a redirect is not followed", async () => {
  const receiver = await startReceiver();
  receiver.script({ status: 307, headers: { location: `${receiver.url}/elsewhere` } });
  const result = resultOf(await post(receiver.url, { body: "{}" }));
  expect(result).toEqual({ status: "failed", error: "HTTP 307: redirects are not followed." });
  expect(receiver.requests).toHaveLength(1);
});

test("a long reply is cut, and Retry-After is passed on", async () => {
  const receiver = await startReceiver();
  receiver.script({ status: 429, headers: { "retry-after": "7" }, body: "x".repeat(2 ** 21) });
  const reply = await post(receiver.url, { body: "{}" });
  expect(reply.body).toHaveLength(256 * 1024);
  expect(resultOf(reply)).toMatchObject({ status: "retry", afterMs: 7000 });
});

test.each([
  ["hang", 50, /did not answer within/],
  ["reset", undefined, /closed the connection/],
])("%s is tried again, and the error holds no path", async (step, timeLimitMs, cause) => {
  const receiver = await startReceiver();
  receiver.script(step);
  const result = resultOf(await post(`${receiver.url}/private?private`, { body: "{}", timeLimitMs }));
  expect(result).toEqual({ status: "retry", error: expect.stringMatching(cause) });
  expect(result.error).not.toContain("private");
});

test("Retry-After is seconds or a date", () => {
  const now = Date.parse("2026-01-01T00:00:00Z");
  const headers = ["30", "Thu, 01 Jan 2026 00:01:00 GMT", "Wed, 31 Dec 2025 00:00:00 GMT", "soon", undefined];
  expect(headers.map((header) => readRetryAfter(header, now))).toEqual([30_000, 60_000, 0, null, null]);
});
