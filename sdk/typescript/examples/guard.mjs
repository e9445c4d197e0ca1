// A refund that waits for a person. Set HOLDSHORT_URL and HOLDSHORT_API_KEY, run it, and decide in the browser.
import { guard } from "@holdshort/sdk";

const refund = guard(function issue_refund({ order, amount }) {
  return `Refunded ${amount} on order ${order}.`;
});

const attempt = await refund.attempt({ order: 1042, amount: 80 });
console.log(attempt.ran ? attempt.result : attempt.message);
