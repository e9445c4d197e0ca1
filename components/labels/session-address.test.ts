import { expect, test } from "vitest";
import { sessionHref, sessionIdFrom } from "./session-address";

test.each(["run-1", "..", "a/b?c=d&agent=e#f", "100% + 1", 'say "hi" \\n', " a\r\nb\u0000", "\ud83d", "שלום 🙂"])(
  "the id %j comes back from an address",
  (id) => {
    const { pathname, searchParams } = new URL(sessionHref("bot", id), "http://localhost");
    expect([pathname, searchParams.get("agent"), sessionIdFrom(searchParams.get("id"))]).toEqual([
      "/sessions",
      "bot",
      id,
    ]);
  },
);

test("an id that is not escaped is taken as written", () => expect(sessionIdFrom('C:\\work "1"')).toBe('C:\\work "1"'));
