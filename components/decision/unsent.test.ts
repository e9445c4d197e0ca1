import { expect, test } from "vitest";
import { readDraft, textsOf } from "./unsent";

test.each([
  [{ move: "approve" }, "approve"],
  [{ move: null, arguments: "{}" }, "edit"],
  [{ move: null, apart: true }, "edit"],
  [{ move: null, answer: "Yes" }, "answer"],
  [{ move: null }, "reject"],
])("the one note of a 0.1.0 draft with %j goes to %s", (stored, move) => {
  const draft = readDraft({ ...stored, note: "Sample note", context: "" });
  expect(textsOf(draft, move).note).toBe("Sample note");
  expect(JSON.stringify(draft).match(/Sample note/g)).toHaveLength(1);
});

test("its context goes to a form that shows one", () => {
  const draft = readDraft({ move: "revoke", note: "Why", context: "Fixed" });
  expect([textsOf(draft, "revoke"), textsOf(draft, "requeue")]).toEqual([
    { note: "Why", context: "" },
    { note: "", context: "Fixed" },
  ]);
});
