import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contentOf } from "@/lib/payloads/content";
import { call } from "@/test/client";
import { agent, lookUp, user } from "@/test/conversation";
import { read } from "@/test/reading";
import { findEvidence } from "./find";

function evidenceOf(tool, args, messages, rest = {}) {
  const { payload, action } = read(call(tool, args, { messages, ...rest }));
  return findEvidence(0, contentOf("checkpoint", payload), action);
}
const said = async (...messages) =>
  (await evidenceOf("go", {}, messages)).request.map(({ speaker, text }) => `${speaker}: ${text}`);
const sources = async (...args) =>
  Object.fromEntries(
    (await evidenceOf(...args)).origins.map(({ pointer, source }) => [pointer, source?.speaker ?? null]),
  );

const ORDER = { order_id: "ord_7", lines: [{ sku: "A1", price: 60 }], status: "delivered", total: 120, paid: true };
const getOrder = (fields) => lookUp("get_order", { order_id: "ord_7" }, { ...ORDER, ...fields });

describe("the request", () => {
  test("is the first words, the latest, and the proposal that those answered", async () => {
    const talk = [user("Help."), agent("Who are you?"), user("A customer."), agent("Looking."), ...getOrder()];
    expect(
      await said(
        ...talk,
        agent("I can refund:\n- **120 EUR**\n- today"),
        agent("Shall I?"),
        user("Yes."),
        agent("Doing it."),
      ),
    ).toEqual(["user: Help.", "agent: I can refund: **120 EUR** · today · Shall I?", "user: Yes."]);
  });

  test("keeps a yes that one more question has followed", async () => {
    const talk = [user("Help."), agent("Refund 120?"), user("Yes"), agent("To which card?"), user("The blue one")];
    expect(await said(...talk)).toHaveLength(5);
    expect(await said(...talk.slice(0, 3), ...getOrder(), ...talk.slice(3))).toHaveLength(3);
  });

  test("keeps both ends of a long proposal, cut between words", async () => {
    const { request } = await evidenceOf("go", {}, [
      user("Hi"),
      agent(`Start ${"12345 ".repeat(9000)}Total 99`),
      user("Ok"),
    ]);
    expect(request[1]).toMatchObject({
      text: expect.stringMatching(/^Start( 12345)+$/),
      end: expect.stringMatching(/^(12345 )+Total 99$/),
    });
  });
});

describe("the record", () => {
  const recordOf = async (...args) => (await evidenceOf(...args)).record;

  test("is the latest result about the id, short fields first, with what the call would change", async () => {
    const messages = [
      ...getOrder({ status: "packing" }),
      ...getOrder(),
      ...lookUp("get_order", { order_id: "ord_70" }, { order_id: "ord_70" }),
    ];
    const record = await recordOf(
      "update_order",
      { orderId: "ord_7", status: "returned", total: "120.00", lines: [{ sku: "A1" }] },
      messages,
    );
    expect(record).toMatchObject({
      tool: "get_order",
      isAbout: true,
      changes: [{ name: "status", before: "delivered", after: "returned" }],
    });
    expect(record.fields.map(({ name }) => name)).toEqual(["order_id", "status", "total", "paid", "lines"]);
  });

  test.each([
    ["inside an envelope", { data: ORDER, ok: true }],
    ["in a list", [{ order_id: "ord_6", status: "open" }, ORDER]],
    ["under its id", { orders: { ord_7: { status: "delivered" } } }],
    ["in an MCP result", { content: [{ type: "text", text: JSON.stringify(ORDER) }] }],
  ])("is found %s", async (_where, result) => {
    const record = await recordOf(
      "update",
      { order_id: "ord_7", fields: { status: "lost" } },
      lookUp("search", {}, result),
    );
    expect(record.changes).toEqual([{ name: "status", before: "delivered", after: "lost" }]);
  });

  test("is found in the history of calls, and may be text", async () => {
    const tool_call_history = [{ tool: "Read", arguments: { file_path: "a.py" }, result: "x = 1" }];
    expect(await recordOf("Edit", { file_path: "a.py" }, [], { tool_call_history })).toMatchObject({
      text: "x = 1",
      place: { in: "calls", index: 0 },
    });
  });

  test("is not replaced by a receipt or an error, which are listed after it", async () => {
    const tries = [
      ...lookUp("note", { order_id: "ord_7" }, { order_id: "ord_7", ok: true }),
      ...lookUp("refund", { order_id: "ord_7" }, "Error: too late"),
    ];
    const record = await recordOf("refund", { order_id: "ord_7" }, [...getOrder(), ...tries]);
    expect([record.tool, record.later.map(({ tool }) => tool)]).toEqual(["get_order", ["note", "refund"]]);
  });

  test("is the thing itself, and not another that names it", async () => {
    const customer = lookUp("get_customer", { customer_id: "cus_1" }, { name: "Sample", tier: "gold" });
    const order = getOrder({ customer_id: "cus_1" });
    const args = { customer_id: "cus_1", status: "new" };
    expect(await recordOf("create_order", args, [...customer, ...order])).toMatchObject({ tool: "get_customer" });
    expect(await recordOf("create_order", args, order)).toMatchObject({ isAbout: false, changes: [] });
  });

  test("of order 7 is not that of customer 7", async () => {
    const [order, customer] = ["order", "customer"].map((noun) =>
      lookUp(`get_${noun}`, { id: 7 }, { id: 7, is: noun }),
    );
    expect(await recordOf("refund", { order_id: 7 }, [...order, ...customer])).toMatchObject({ tool: "get_order" });
    expect(await recordOf("refund", { order_id: 7 }, customer)).toBeNull();
  });
});

describe("a value", () => {
  test("leads to the user, a tool, the agent alone, or nowhere", async () => {
    const messages = [user("Send $1,200.50 by express post on May 3rd."), ...getOrder(), agent("The fee is 35.")];
    const args = {
      amount: 1200.5,
      way: "express_post",
      day: "2026-05-03",
      order: "ord_7",
      fee: 35,
      to: "acct_9",
      fast: true,
    };
    expect(await sources("pay", args, messages)).toEqual({
      "/amount": "user",
      "/way": "user",
      "/day": "user",
      "/order": "tool",
      "/fee": "agent",
      "/to": null,
    });
  });

  test.each(["4500", "450.75", "1,450", "ord_450", "2026-450"])("450 is not found in %s", async (text) => {
    expect(await sources("pay", { amount: 450 }, [user(`It is ${text}.`)])).toEqual({ "/amount": null });
  });

  test("of one digit counts only by its name", async () => {
    const messages = [user("1. I want 2 bags"), ...lookUp("get", {}, { seats: 3, other: 1 })];
    expect(await sources("book", { bags: 2, seats: 3, pets: 1 }, messages)).toEqual({
      "/bags": "user",
      "/seats": "tool",
    });
  });

  test("that is an id says what it stands for, and a payment is not taken for a balance", async () => {
    const cards = lookUp("get_customer", {}, { cards: { card_5: { brand: "visa", last_four: "4242" } } });
    const paid = getOrder({ payments: [{ card_id: "card_5", amount: 120 }] });
    const standsFor = async (messages) =>
      (await evidenceOf("refund", { order_id: "ord_7", card_id: "card_5" }, messages)).origins[1].standsFor;
    expect(await standsFor([...cards, ...paid])).toBe("visa · last_four 4242");
    expect(await standsFor(paid)).toBe("in payments: amount 120");
  });

  test("has no mark if the agent sent nothing to search", async () => {
    expect(await evidenceOf("pay", { amount: 450 }, [])).toEqual({ request: [], record: null, origins: [] });
  });
});

test("any arguments and any results give evidence of a bounded size", () =>
  fc.assert(
    fc.asyncProperty(
      fc.dictionary(fc.constantFrom("id", "order_id", "a", ""), fc.jsonValue()),
      fc.jsonValue(),
      async (args, other) => {
        const messages = [
          other,
          user(JSON.stringify(other)),
          ...lookUp("get", args, { ...args, other }),
          ...lookUp("get", args, other),
        ];
        expect(JSON.stringify(await evidenceOf("set", args, messages)).length).toBeLessThan(100_000);
      },
    ),
    { seed: 16, numRuns: 150 },
  ));
