import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { digest } from "@/lib/base/digest";
import { MAX_VALUES } from "@/lib/base/limits";
import { withApi } from "@/test/api";
import { call, callText, ok, refusal } from "@/test/client";
import { clarification } from "@/test/payloads";
import { withMembers } from "@/test/reading";

describe("a request's body", () => {
  const t = withApi();

  test("is refused past the limit on values, on every route that reads JSON", async () => {
    const review = await t.agent.create(call("pay", {}));
    const body = `{"many":[${"0,".repeat(MAX_VALUES)}0]}`;
    const replies = [
      await t.agent.post(body),
      await t.agent.send("PUT", "/tools", body),
      await t.agent.send("POST", "/tasks", body),
      await t.agent.act(review, "resume", body),
      await t.agent.act(review, "outcome", body),
      await t.operator.act(review, "decision", body),
    ];
    expect(new Set(replies.map(refusal))).toEqual(new Set(["413 too_large"]));
  });

  test("may be UTF-16 with a byte-order mark", async () => {
    const review = await t.agent.create(call("pay", {}));
    const body = Buffer.from(`\ufeff${JSON.stringify({ type: "reject", version: 1, note: "Zu früh" })}`, "utf16le");
    expect(ok(await t.operator.act(review, "decision", body)).decision.note).toBe("Zu früh");
  });

  test("of a handoff with NaN reaches a person, keeps its bytes, and comes back as JSON", async () => {
    const body = withMembers('"loss": NaN, "state": {"best": -Infinity}', clarification({ state: undefined }));
    const review = await t.agent.create(body);
    expect(review).toMatchObject({ status: "pending", degraded: true });
    expect(review.warnings.map(({ pointer }) => pointer)).toEqual(["/loss", "/state"]);
    expect((await t.agent.get(`/reviews/${review.id}/original`)).text).toBe(body);
    const stored = await t.agent.get(`/reviews/${review.id}/payload`);
    expect([stored.json.loss, digest(stored.bytes)]).toEqual(["NaN", review.checksum]);

    ok(await t.operator.decide(review, "answer", { answer: "Start again." }));
    expect(ok(await t.agent.resume(review, { checksum: review.checksum })).state).toEqual({ best: "-Infinity" });
  });

  test("of a call or an edit with NaN in its arguments is refused", async () => {
    const posted = await t.agent.post(callText("pay", '{"amount":NaN}'));
    expect(refusal(posted)).toBe("400 invalid_json");
    expect(posted.json.errors).toMatchObject([{ pointer: "/pending_action/arguments/amount" }]);
    const edited = await t.operator.edit(await t.agent.create(call("pay", { amount: 1 })), '{"amount":Infinity}');
    expect([refusal(edited), edited.json.detail]).toEqual(["400 invalid_json", expect.stringContaining("no NaN")]);
  });

  test("of an outcome with NaN is recorded", async () => {
    const [review, attempt_id] = [await t.agent.create(call("train", {})), randomUUID()];
    ok(await t.operator.decide(review, "approve"));
    ok(await t.agent.resume(review, { attempt_id }));
    const body = `{"attempt_id":"${attempt_id}","status":"succeeded","result":{"loss":NaN}}`;
    expect(ok(await t.agent.act(review, "outcome", body)).outcome.result).toEqual({ loss: "NaN" });
  });

  test("of a registry with Infinity in a schema is read", async () => {
    const schema = '{"type":"object","properties":{"limit":{"default":Infinity}}}';
    ok(await t.other.send("PUT", "/tools", `{"tools":[{"name":"scan","input_schema":${schema}},{"name":"pay"}]}`));
    expect((await t.other.post(call("pay", {}))).status).toBe(201);
    expect((await t.other.post(call("scan", { limit: 5 }))).status).toBe(201);
  });
});
