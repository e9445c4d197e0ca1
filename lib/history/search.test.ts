import { expect, test } from "vitest";
import { MASK } from "@/lib/masking/types";
import { purge } from "@/lib/retention/purge";
import { withApi } from "@/test/api";
import { call, callText, ok } from "@/test/client";
import { exportAudit } from "./export";
import { readSeenArguments } from "./read-record";
import { withSubjects } from "./subjects";

const t = withApi();

const actionsOf = async (query) => ok(await t.auditor.get(`/audit?${query}`)).items.map(({ action }) => action);
const refund = (order) => call("refund", { a: 1, b: 2, c: 3, d: 4, lines: [{ order }], password: "sample-medlar-3" });

test("one search finds who decided about a value, and no search finds a secret", async () => {
  const [review, other] = [await t.agent.create(refund(77123)), await t.agent.create(refund(88234))];
  ok(await t.operator.decide(review, "approve"));
  ok(await t.manager.decide(other, "reject"));

  expect(ok(await t.auditor.get("/audit?q=refund+77123&action=review.approved")).items).toMatchObject([
    { review_id: review.id, actor: { name: t.operator.email } },
  ]);
  expect(await actionsOf("q=77123")).toEqual(["review.approved", "review.created"]);
  expect(await actionsOf("q=refund&action=review.approved,review.rejected")).toEqual([
    "review.rejected",
    "review.approved",
  ]);
  expect(await actionsOf("q=medlar")).toEqual([]);
  expect((await t.auditor.get("/audit/export?q=88234")).text.trim().split("\n")).toHaveLength(2);
});

test("each row names the call as it then was, and each decision the version that it saw", async () => {
  const args = (amount, more = "") => `{"amount":${amount},"password":"sample-sloe-12"${more}}`;
  const review = await t.agent.create(callText("pay", args("249.10")));
  const edit = async (text) => ok(await t.operator.edit(await t.operator.read(review), text));
  ok(await t.operator.decide(review, "approve"));
  ok(await t.operator.act(review, "revoke"));
  await edit(args(20));

  const history = await t.history(review);
  const amounts = (await withSubjects(history)).map(({ subject }) => /249\.10|20/.exec(subject.title)[0]);
  expect(amounts).toEqual(["249.10", "249.10", "249.10", "20"]);
  const seen = (digest) => readSeenArguments(t.auditor.actor, review.id, digest);
  expect(await seen(history[3].data.seen_arguments_digest)).toBe(`{"amount":249.10,"password":"${MASK}"}`);

  ok(await t.operator.act(review, "revoke"));
  await edit(args(30, ',"tags":["x"]'));
  expect(await seen(history[3].data.arguments_digest)).toBe(`{"amount":20,"password":"${MASK}"}`);
  await expect(readSeenArguments(t.operator.actor, review.id, "")).rejects.toMatchObject({ code: "forbidden" });

  ok(await t.agent.act(review, "withdraw"));
  await purge({ checkpoint: 0 });
  expect(await seen(history[3].data.seen_arguments_digest)).toBeNull();
});

test.each([
  [{}, /^holdshort-audit_all_as-of-[\d-]{10}\.csv$/],
  [{ q: "order 77123", action: "review.approved,review.edited" }, /_approved\+edited_search-order-77123_as-of-/],
  [{ from: "2026-03-01", to: "2026-03-01", zone: "Asia/Tokyo" }, /_from-2026-03-01_to-2026-03-01_in-Asia-Tokyo\.csv$/],
  [{ tool: '../"返金"\r\n\ud83d', review_number: 7 }, /_tool-\.\.-返金_review-7_/],
])("the export of %j is named for its rows", async (filters, name) => {
  const { headers, body } = await exportAudit(t.auditor.actor, { ...filters, format: "csv" });
  await body.cancel();
  expect(decodeURIComponent(new Headers(headers).get("content-disposition").split("UTF-8''")[1])).toMatch(name);
});

test("a search for a key leaves the key in neither the audit nor the file's name", async () => {
  const key = `ghp_${"aB3x".repeat(9)}`;
  const { headers, body } = await exportAudit(t.auditor.actor, { q: key });
  await body.cancel();
  expect(JSON.stringify([headers, ok(await t.auditor.get("/audit?limit=1")).items])).not.toContain("aB3x");
});
