import { expect, test, vi } from "vitest";
import { withApi } from "@/test/api";
import { ok, refusal } from "@/test/client";
import { checkpoint } from "@/test/payloads";

const t = withApi({ bounds: { pending: 2 } });

test("an agent at its bound can replay but not post, until a review is decided", async () => {
  const posted = checkpoint({ session_id: "run-1", checkpoint_id: "1" });
  const first = await t.agent.create(posted);
  await t.agent.create(checkpoint());
  const refused = await t.agent.post(checkpoint());
  expect([refusal(refused), refused.headers.get("retry-after")]).toEqual(["429 too_many_pending", "5"]);
  expect(ok(await t.agent.post(posted)).id).toBe(first.id);
  await t.other.create(checkpoint());

  ok(await t.operator.decide(first, "reject", { note: "No." }));
  await vi.waitFor(() => t.agent.create(checkpoint()), { timeout: 20_000, interval: 100 });
  expect(refusal(await t.agent.post(checkpoint()))).toBe("429 too_many_pending");
});
