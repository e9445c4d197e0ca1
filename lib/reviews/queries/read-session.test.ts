import { expect, test } from "vitest";
import { withApi } from "@/test/api";
import { call } from "@/test/client";
import { clarification } from "@/test/payloads";
import { readSession } from "./read-session";

const t = withApi();

test("a session is one agent's reviews under one id, oldest first, as far as the user may see them", async () => {
  const session_id = "run/1\u0000\ud83d";
  const first = await t.agent.create(call("refund", {}, { session_id, risk_level: "low" }));
  const hidden = await t.agent.create(clarification({ session_id, approval_authority: "legal" }));
  const last = await t.agent.create(call("deploy", {}, { session_id, risk_level: "critical" }));
  const others = await t.other.create(call("refund", {}, { session_id }));
  await t.agent.create(call("refund", {}, { session_id: "run/1" }));
  const read = (user, rest) => readSession(user.actor, { agent: first.agent, id: session_id, ...rest });

  const page = await read(t.operator, { limit: 1 });
  expect(page).toMatchObject({ items: [{ id: first.id }], total: 2, other_agents: [others.agent] });
  expect(await read(t.operator, { cursor: page.next_cursor })).toMatchObject({
    items: [{ id: last.id }],
    next_cursor: null,
  });
  expect((await read(t.auditor)).items.map(({ id }) => id)).toEqual([first.id, hidden.id, last.id]);
  expect(await read(t.operator, { id: "none" })).toEqual({
    items: [],
    next_cursor: null,
    total: 0,
    other_agents: [],
    stop: null,
  });
});

test.each([{ agent: "" }, { agent: "a\u0000" }, { id: "x".repeat(257) }, { cursor: "no" }])("%j is refused", (bad) =>
  expect(readSession(t.operator.actor, { agent: "a", id: "s", ...bad })).rejects.toMatchObject({
    code: "invalid_request",
  }),
);
