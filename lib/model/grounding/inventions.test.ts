import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "@/lib/base/json/parse";
import { anyString } from "@/test/arbitraries";
import { factsOf } from "./facts";
import { inventionsIn } from "./inventions";

const inventions = (json, text) => inventionsIn(text, factsOf(parseJson(json)));

test.each([
  ['{"amount":249.00}', "A refund of $249."],
  ['{"amount":249}', "A refund of 249.00 EUR."],
  ['{"amount":-5}', "It takes 5 off."],
  ['{"n":1000}', "1,000 rows, or 1k."],
  ['{"n":1e3}', "1000 rows."],
  ['"1,200,000 rows"', "1.2 million rows."],
  ['"ids 101,102,103"', "It covers 101,102,103."],
  ['{"amount_cents":24900}', "It pays 249.00."],
  ['{"confidence":0.8}', "It is 80% sure."],
  ['"after 30000 ms"', "It gave up after 30 seconds, a 30s limit."],
  ['{"timeoutSeconds":120}', "It waits two minutes."],
  ['{"days":30}', "A 30-day hold."],
  ['"pages 39 to 52"', "Pages 39–52 are left."],
  ['{"to":["a","b","c"]}', "It writes to 3 people, all three at once."],
  ['[{"status":"blocked"},{"status":"blocked"},{"status":"done"}]', "Two are blocked and 1 is done."],
  ['{"completed_work":["a"],"remaining_work":["b","c"]}', "1 of 3 steps is done. Step 2 is next."],
  ['{"completed_steps":[{"step":7}]}', "Step 7 is done."],
  ['"six scans"', "6 scans."],
  ['{"n":225}', "Two hundred and twenty-five rows."],
  ["{}", "No one can tell which one, e.g. the owner and/or the U.S. team."],
  ["{}", "1. Check the log. 2. Try again, (3) wait."],
  ['"2026-11-30T15:00:00Z"', "On 30 November 2026, Nov 30th or 11/30/2026, at 15:00 or 3 p.m., in 2026."],
  ['"2026-11-30T15:00:00+00:00"', "At 15:00 UTC, or 3 pm GMT."],
  ['"due 03/04/2026, or 13/04/2026 at 14:00 (EST)"', "Due 3/4/2026, or 13 April at 2 pm EST."],
  ['"open 09:00-10:00"', "It closes at 10 am."],
  ['"due March 3"', "Due on the 3rd of March."],
  ['{"n":3}', "All 3 may fail."],
  ['"backup-2026-03-01.tar"', "It deletes backup-2026-03-01.tar."],
  ['"ord_8841"', "Order 8841, or ORD_8841."],
  ['"batch 3 of release 4.2"', "It sends batch-3 of v4.2."],
  ['"stock.reserve_item in out/part-1.csv"', "`reserve_item` wrote part-1.csv."],
  ['"https://example.com/a?b=1 for ops@example.com"', "It opens https://example.com/a, at example.com."],
  ['"Read the last order, then stop"', "It ran “read the last order”."],
  ['"退款500元"', "It refunds 500."],
  ['{"id":9007199254740993}', "Row 9007199254740993."],
])("%s grounds: %s", (json, text) => expect(inventions(json, text)).toEqual([]));

test.each([
  ['{"amount":500}', "A refund of 50.", "The number 50"],
  ['{"amount":50}', "A refund of 500.", "The number 500"],
  ['{"amount":10.50}', "A refund of 50.", "The number 50"],
  ['"1,500"', "A refund of 500.", "The number 500"],
  ['"ord_50"', "A refund of 50.", "The number 50"],
  ['"a1b2c3d4-50-ffff"', "A refund of 50.", "The number 50"],
  ['"2026-11-30T09:50:00Z"', "A refund of 50.", "The number 50"],
  ['{"amount":24900}', "A refund of 249.", "The number 249"],
  ['{"amount":5}', "A refund of 5 million.", "The number 5"],
  ['{"amount":5}', "A refund of 5k.", "The number 5k"],
  ['{"amount":500}', "A refund of fifty.", "The number fifty"],
  ['{"amount":500}', "A refund of ５０.", "The number 50"],
  ['{"amount":500}', "退款50元", "The number 50"],
  ['{"id":9007199254740993}', "Row 9007199254740992.", "The number 9007199254740992"],
  ['["a","[cut] 900 items in all","b"]', "It has 3 items.", "The number 3"],
  ['"ord_500"', "It refunds ord_50.", "The name ord_50"],
  ['"B-220"', "It reserves B-22.", "The name B-22"],
  ['"undelete_user"', "It runs delete_user.", "The name delete_user"],
  ['"delete_user_data"', "It runs delete_user.", "The name delete_user"],
  ['"ops@example.com.test"', "It writes to ops@example.com.", "The name ops@example.com"],
  ['"3.14.2"', "It ships 3.14.3.", "The name 3.14.3"],
  ["{}", "See https://example.net/pay.", "The name https://example.net/pay"],
  ['"2026-11-30"', "It ends on 3 November.", "The day 3 November"],
  ['"due 03/04/2026"', "It is due on March 4.", "The day March 4"],
  ['"2026-03-31T14:00:00-05:00"', "It ran at 14:00 UTC.", "The time 14:00 UTC"],
  ['"at 14:00 (EST)"', "It ran at 2 pm UTC.", "The time 2 pm UTC"],
  ['"at 09:30"', "It ran at 9:30 pm.", "The time 9:30 pm"],
  ['{"completed_steps":["a"],"retries":4}', "Step 4 is done.", "Step 4"],
  ['{"completed_steps":["Read the order"]}', 'It did "Check the stock".', "The quotation “Check the stock”"],
])("%s does not ground: %s", (json, text, found) => expect(inventions(json, text)).toEqual([found]));

test("a number is grounded by itself in any spelling, and by no other number or id", () => {
  const number = fc.bigInt({ min: 2n, max: 10n ** 20n });
  const holds = (given, other, spell) => {
    const json = `{"amount":${given},"order":"ord_${other}"}`;
    expect(inventions(json, `It pays ${spell(given)} now.`)).toEqual([]);
    expect(inventions(json, `It pays ${spell(other)} now.`)).toHaveLength(given === other ? 0 : 1);
  };
  const spelling = fc.constantFrom(
    String,
    (n) => `${n}.00`,
    (n) => `$${n.toLocaleString("en-US")}`,
  );
  fc.assert(fc.property(number, number, spelling, holds), { seed: 3 });
  const cut = (n, spell) => holds(n * 10n, n, spell);
  fc.assert(fc.property(number, spelling, cut), { seed: 3 });
});

test("a text invents nothing by repeating its input", () => {
  const piece = fc.constantFrom(..."a,Z,5,50,007,1e3,.,-,_,/,@,:,%,May,k,step,two,T,2026-01-02,é".split(","), ",", " ");
  const texts = fc.oneof(
    anyString,
    fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join("")),
  );
  const holds = (text) => expect(inventionsIn(text, factsOf(text))).toEqual([]);
  fc.assert(
    fc.property(texts, (text) => void holds(text)),
    { seed: 3, numRuns: 3000 },
  );
});
