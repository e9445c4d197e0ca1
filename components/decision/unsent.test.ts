import { expect, test } from "vitest";
import { readUnsent, textsOf } from "./unsent";

test.each([
  [{ move: "approve" }, "approve"],
  [{ move: null, arguments: "{}" }, "edit"],
  [{ move: null, apart: true }, "edit"],
  [{ move: null, answer: "Yes" }, "answer"],
  [{ move: null }, "reject"],
])("the one note that 0.1.0 stored with %j goes to %s", (stored, verb) => {
  const unsent = readUnsent({ ...stored, note: "Sample note", context: "" });
  expect(textsOf(unsent, verb).note).toBe("Sample note");
  expect(JSON.stringify(unsent).match(/Sample note/g)).toHaveLength(1);
});

test("its context goes to a form that shows one", () => {
  const unsent = readUnsent({ move: "revoke", note: "Why", context: "Fixed" });
  expect([textsOf(unsent, "revoke"), textsOf(unsent, "requeue")]).toEqual([
    { note: "Why", context: "" },
    { note: "", context: "Fixed" },
  ]);
});
