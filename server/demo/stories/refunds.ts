import type { Story } from "./story";

const REFUND_SCHEMA = {
  type: "object",
  required: ["invoice", "amount", "currency", "reason"],
  additionalProperties: false,
  properties: {
    invoice: { type: "string" },
    amount: { type: "number", exclusiveMinimum: 0, maximum: 2000 },
    currency: { enum: ["USD", "EUR", "GBP"] },
    reason: { enum: ["unused_seats", "service_outage", "billing_error"] },
  },
};

/** A customer asks for money back on seats that were never used. The ticket number decides the figures. */
export function refund(ticket: number): Story {
  const invoice = `INV-${ticket + 16_200}`;
  const seats = 4 + (ticket % 9);
  const amount = seats * 36;
  const task = {
    session_id: `ticket-${ticket}`,
    task_description: `Settle ticket ${ticket}: a customer was billed for ${seats} seats that nobody used.`,
  };
  return {
    agent: "sample-support",
    steps: [
      {
        result: `Refund on ${invoice} accepted by the payment provider.`,
        payload: {
          ...task,
          risk_level: "medium",
          timeout_threshold: "2h",
          pause_reason: "I may refund up to 100 USD by myself, and this is more.",
          decision_required: `Refund ${amount} USD for ${seats} unused seats on ${invoice}?`,
          decision_options: ["approve", "edit", "reject", { id: "credit", label: "Credit the next invoice instead" }],
          pending_action: {
            tool: "refund_invoice",
            arguments: { invoice, amount, currency: "USD", reason: "unused_seats" },
            input_schema: REFUND_SCHEMA,
          },
          messages: [
            {
              role: "user",
              content: `We removed ${seats} contractors last month, but ${invoice} still bills for them.`,
            },
            { role: "assistant", content: "Sorry about that. I will compare the invoice with your seat history." },
            { role: "user", content: "Thanks. We would like the money back on the card, if that is possible." },
          ],
          completed_steps: [
            { step: 1, description: `Read ${invoice}`, output: `${seats + 20} seats at 36 USD, paid in full` },
            {
              step: 2,
              description: "Read the seat history",
              output: `${seats} seats were removed before the period began`,
            },
          ],
          current_step: "Refund the unused seats",
          tool_call_history: [
            { tool: "get_invoice", arguments: { invoice }, result: { seats: seats + 20, status: "paid" } },
            { tool: "count_active_seats", arguments: { invoice }, result: { active: 20 } },
          ],
          active_constraints: ["Never refund more than the invoice total", "One refund for each invoice"],
          resume_instructions: "Write to the customer with what was done.",
        },
      },
      {
        result: "The reply was sent.",
        payload: {
          ...task,
          risk_level: "low",
          timeout_threshold: "8h",
          pause_reason: "A person reads every message about money before it goes out.",
          decision_required: `Send this reply on ticket ${ticket}?`,
          pending_action: {
            tool: "send_reply",
            arguments: {
              ticket,
              to: "customer@example.com",
              body: `Hello,\n\nYou were right: ${invoice} included seats that you had removed. We have corrected it, and a statement with the details is on its way.\n\nSample support`,
            },
          },
        },
      },
    ],
  };
}
