import { expect, test } from "vitest";
import { MAX_BODY_BYTES, MAX_VALUES } from "@/lib/base/limits";
import { bytesOf, checkpoint, clarification, toolFailure } from "@/test/payloads";
import { read, refusalOf } from "@/test/reading";
import { readPayload, readPayloadInTurns } from "./read-payload";

const payload = clarification({ original_goal: "Grüße 😀" });
const text = JSON.stringify(payload, null, 2);
const utf16 = () => Buffer.from(`\ufeff${text}`, "utf16le");

test.each([
  ["a byte-order mark", `\ufeff${text}`],
  ["UTF-16", utf16()],
  ["big-endian UTF-16", utf16().swap16()],
  ["a code fence", `\ufeff\n\`\`\`JSON\r\n${text}\r\n\`\`\`\r\n`],
  ["a fence on one line", `\`\`\`${text}\`\`\``],
  ["a fence that is not closed", `~~~json\n${text}`],
])("%s changes nothing", (_name, body) => expect(read(body)).toEqual(read(payload)));

test("an error's position is that in the body as posted", () => {
  const body = '```json\n{\n  "kind": oops\n}\n```';
  expect(refusalOf(body)).toMatchObject({
    code: "invalid_json",
    message: expect.stringContaining(`line 3, column 11 (position ${body.indexOf("oops")})`),
  });
});

test.each([
  [Buffer.from('{\n"a": "caf\xe9"}', "latin1"), "not valid UTF-8"],
  [Buffer.from([0x22, 0xef, 0xbf, 0x22]), "not valid UTF-8"],
  [utf16().subarray(0, 9), "UTF-16"],
  [Buffer.from(text, "utf16le"), "Save it as UTF-8"],
  [Buffer.from("{}", "utf16le"), "UTF-16 without a byte-order mark"],
  ["", "position 0"],
  ["```", "a value is expected"],
  [`${text} and so on`, "position"],
])("bytes that are no JSON are refused with the cause: %#", (body, cause) => {
  expect(refusalOf(body)).toMatchObject({ code: "invalid_json", message: expect.stringContaining(cause) });
});

test("size and depth have limits, also inside a string of arguments", () => {
  const deep = `{"a":${"[".repeat(99)}${"]".repeat(99)}}`;
  expect(refusalOf(Buffer.alloc(MAX_BODY_BYTES + 1, " ")).code).toBe("too_large");
  expect(refusalOf("[".repeat(101)).code).toBe("too_deep");
  expect(refusalOf({ pending_action: { tool: "t", arguments: deep } }).code).toBe("too_deep");
});

test("a large payload is read the same in turns", async () => {
  const bytes = bytesOf(checkpoint({ state: "Sample. ".repeat(20_000) }));
  expect(await readPayloadInTurns(bytes)).toEqual(readPayload(bytes));
});

test("a replacement character that was posted as such is kept", () => {
  expect(read(clarification({ original_goal: "caf\ufffd" })).plain.original_goal).toBe("caf\ufffd");
});

test("the number of values has a limit, wherever they are and however they are quoted", () => {
  const many = `[${"{},".repeat(MAX_VALUES)}{}]`;
  const half = `[${"0,".repeat(MAX_VALUES / 2)}0]`;
  for (const body of [
    `{"kind":"snapshot","state":${many}}`,
    `{"kind":"snapshot","state":${many.slice(0, -1)} and the rest is never read`,
    { pending_action: { tool: "t", arguments: `{"a":${many}}` } },
    checkpoint({ messages: [half, half].map((content) => ({ role: "tool", content })) }),
  ])
    expect(refusalOf(body)).toMatchObject({ code: "too_large", message: expect.stringContaining("250,000 values") });
  expect(refusalOf(checkpoint({ state: "a, b, ".repeat(MAX_VALUES) }))).toBeUndefined();
});

test("many repeats below a long key are refused rather than listed", () => {
  const body = `{"kind":"snapshot","${"k".repeat(1 << 20)}":{${'"a":1,'.repeat(100_000)}"a":1}}`;
  expect(refusalOf(body).message).toContain("too many keys are repeated");
});

test("the kind comes from kind, handoff_type, snapshot_version or pending_action, in that order", () => {
  const { pending_action } = checkpoint();
  expect(read({ Kind: "Tool Failure", handoff_type: "incomplete_task", pending_action }).kind).toBe("tool_failure");
  expect(read({ handoffType: "CLARIFICATION_REQUEST", snapshot_version: 1 }).kind).toBe("clarification");
  expect(read({ snapshot_version: 1, pending_action }).kind).toBe("snapshot");
  expect(read({ pending_action }).kind).toBe("checkpoint");
  expect(read(toolFailure({ kind: "incident" })).kind).toBe("tool_failure");
});

test.each([
  {},
  [checkpoint()],
  "null",
  checkpoint({ kind: "constructor" }),
  checkpoint({ handoff_type: "tool_error" }),
  checkpoint({ kind: "checkpoint", KIND: "snapshot" }),
])("no kind is guessed: %#", (body) => expect(refusalOf(body).code).toBe("unknown_kind"));
