// An agent that can be killed at any pause and started again: node restartable.mjs RUN_ID LEDGER_FILE
// Each step has a key, so a step that ran before gives its recorded result and one that waits is found again.
import { appendFileSync } from "node:fs";
import { guard } from "@holdshort/sdk";

const [session_id = "sample-run", ledger = "ledger.txt"] = process.argv.slice(2);

const pay = guard(function pay_invoice({ invoice, amount }) {
  appendFileSync(ledger, `${invoice} ${amount}\n`);
  return { paid: amount };
});

let budget = 900;
for (const invoice of ["A-1", "A-2", "A-3"]) {
  const attempt = await pay.attempt(
    { invoice, amount: budget / 2 },
    { context: { session_id, checkpoint_id: invoice } },
  );
  if (attempt.ran) budget -= attempt.result.paid;
}
console.log(`${budget} left.`);
