import { expect } from "@playwright/test";
import { BEAT_MS } from "../../components/keyboard/model";

const REFUND_SCHEMA = {
  type: "object",
  required: ["order", "amount"],
  properties: { order: { type: "string" }, amount: { type: "number", maximum: 1000 } },
};

export const refund = (rest = {}) => ({
  pending_action: { tool: "issue_refund", arguments: { order: "A-17", amount: 500 }, input_schema: REFUND_SCHEMA },
  ...rest,
});

/** A checkpoint whose arguments are given as JSON text, and posted digit for digit. */
export const callWith = (argumentsText, schema = {}) =>
  `{"pending_action":{"tool":"apply","arguments":${argumentsText},"input_schema":${JSON.stringify(schema)}}}`;

/** The parts of the split view. */
export function partsOf(page) {
  const bar = page.getByRole("region", { name: "Decision" });
  const button = (name) => bar.getByRole("button", { name, exact: true });
  return {
    bar,
    button,
    call: page.getByRole("region", { name: "The exact call" }),
    timeline: page.getByRole("list", { name: "Timeline" }),
    rows: page.getByRole("list", { name: "Reviews" }).getByRole("link"),
    status: bar.getByRole("status"),
    note: bar.getByLabel("Note"),
    editor: bar.getByLabel("Arguments, as JSON"),
    async press(...names) {
      for (const name of names) await button(name).click();
    },
  };
}

export async function openReview(page, review, origin = "") {
  await page.goto(`${origin}/reviews/${review.id}`);
  await expect(page.getByText(/^(Summary|The summary that notifications.*)$/)).toBeVisible();
  return partsOf(page);
}

/** Replaces part of the text in a field or in the arguments editor. */
export async function retype(editor, from, to) {
  const text = (await editor.evaluate((element) => element.value)) ?? (await editor.innerText());
  await editor.fill(text.replace(from, to));
}

/** The pause that tells a command from a letter of a word. */
export const takeABeat = (page) => page.waitForTimeout(BEAT_MS + 200);
