import type { Story } from "./story";

const REFUND_SCHEMA = {
  type: "object",
  required: ["invoice", "amount", "currency", "reason"],
  additionalProperties: false,
  properties: {
    invoice: { type: "string" },
    amount: { type: "number", exclusiveMinimum: 0, maximum: 2000 },
    currency: { enum: ["USD", "EUR", "GBP"] },
    card: { type: "string" },
    reason: { enum: ["unused_seats", "service_outage", "billing_error"] },
  },
};

const lookUp = (name: string, args: object, result: object) => [
  {
    role: "assistant",
    tool_calls: [{ id: name, type: "function", function: { name, arguments: JSON.stringify(args) } }],
  },
  { role: "tool", tool_call_id: name, content: JSON.stringify(result) },
];

/** A customer asks for money back on seats that were never used. The ticket number decides the figures. */
export function refund(ticket: number): Story {
  const invoice = `INV-${ticket + 16_200}`;
  const seats = 4 + (ticket % 9);
  const amount = seats * 36;
  const total = (seats + 20) * 36;
  const record = {
    invoice_id: invoice,
    customer: "Sample Customer Ltd",
    status: "paid",
    total,
    currency: "USD",
    seats_billed: seats + 20,
    seats_active: 20,
    refunded: 0,
    paid_with: { id: "card_7Q2", brand: "visa", last_four: "4242" },
  };
  const task = { session_id: `ticket-${ticket}` };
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
          decision_options: ["approve", "edit", "reject", { id: "credit", label: "Credit the next invoice instead" }],
          pending_action: {
            tool: "refund_invoice",
            arguments: { invoice, amount, currency: "USD", card: "card_7Q2", reason: "unused_seats" },
            input_schema: REFUND_SCHEMA,
          },
          preview: {
            title: `Refund ${amount}.00 USD to the card ending 4242`,
            changes: [{ label: "Paid on the invoice", before: `${total}.00 USD`, after: `${total - amount}.00 USD` }],
            links: [{ label: invoice, url: `https://billing.example.com/invoices/${invoice}` }],
          },
          messages: [
            {
              role: "user",
              content: `We removed ${seats} contractors last month, but ${invoice} still bills for them.`,
            },
            ...lookUp("get_invoice", { invoice }, record),
            {
              role: "assistant",
              content: `You were billed for ${seats + 20} seats, and 20 were active. I can refund the ${seats} unused seats, **${amount} USD**, to the card that paid. Shall I?`,
            },
            { role: "user", content: "Yes, please." },
          ],
          active_constraints: ["Never refund more than the invoice total", "One refund for each invoice"],
          resume_instructions: "Write to the customer with what was done.",
        },
      },
      {
        result: "The reply was sent.",
        payload: {
          ...task,
          task_description: `Settle ticket ${ticket}: a customer was billed for ${seats} seats that nobody used.`,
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
