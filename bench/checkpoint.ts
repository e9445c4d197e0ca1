import { randomUUID } from "node:crypto";

export const TOOL = {
  name: "issue_refund",
  input_schema: {
    type: "object",
    required: ["order", "amount", "currency"],
    additionalProperties: false,
    properties: {
      order: { type: "integer" },
      amount: { type: "number", exclusiveMinimum: 0 },
      currency: { enum: ["EUR", "USD"] },
      reason: { type: "string" },
    },
  },
};

const CHECKS = ["the order", "its payments", "earlier refunds", "open disputes", "the parcel's route"];
let orders = 100_000;

/** A sample checkpoint of about 2 KB. It has a replay key and a session, so that both are looked up. */
export function checkpoint(amount = 80) {
  const order = orders++;
  return {
    checkpoint_id: "1",
    session_id: randomUUID(),
    task_description: `Settle the complaint about sample order ${order}, whose parcel never arrived.`,
    pause_reason: "A refund cannot be taken back.",
    completed_steps: CHECKS.map((what, index) => ({
      step: index + 1,
      description: `Looked at ${what} for order ${order}`,
      output: "Nothing there speaks against a refund.",
    })),
    tool_call_history: CHECKS.map((what) => ({
      tool: "look_up",
      arguments: { order, what },
      result: { found: true, records: 1 },
    })),
    messages: [
      {
        role: "user",
        content: "My parcel was due two weeks ago and has not come. I would like my money back, please.",
      },
      {
        role: "assistant",
        content: "I am sorry about that. The carrier has lost it, so I will ask for a full refund.",
      },
    ],
    current_step: "Refund the order",
    active_constraints: ["Never refund more than was paid", "Pay back by the way that was used to pay"],
    pending_action: { tool: TOOL.name, arguments: { order, amount, currency: "EUR", reason: "Lost by the carrier" } },
    resume_instructions: "Tell the customer when the money should arrive, and close the complaint.",
  };
}
