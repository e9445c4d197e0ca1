import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";

const PAYMENT = { amount: 5, currency: "EUR" };

/** The `preview` option, in one mode of one framework. */
export function previewCases(mode, { world, agent }) {
  test.concurrent.each([
    ["working", { preview: { title: "pay 5, with a runtime of type object" } }],
    ["failing", { preview_error: "Error: The bank is closed." }],
  ])(
    `${mode.framework}, ${mode.suspend ? "suspending" : "waiting"}: a %s preview is made once, and the call waits`,
    async (previews, fields) => {
      const id = randomUUID();
      const step = (resume) => agent.run(id, [[PAYMENT]], { ...mode, previews, resume });
      const first = step();
      const [review] = await world.pending(`session_id=${id}`);
      if (mode.suspend) {
        await first;
        expect(await step(review.id)).toMatchObject({ suspended: true });
      }
      const { preview, preview_error, pending_action } = (await world.manager.read(review)).payload;
      expect({ preview, preview_error }).toEqual(fields);
      expect([pending_action.arguments, agent.ledger(id)]).toEqual([PAYMENT, []]);

      await world.decide(`session_id=${id}`, "approve");
      expect(await (mode.suspend ? step(review.id) : first)).toMatchObject({ told: ["Paid 5 EUR."], previewed: 1 });
      expect(agent.ledger(id)).toEqual([PAYMENT]);
    },
  );
}
