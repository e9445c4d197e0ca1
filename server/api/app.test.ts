import { describe, expect, test } from "vitest";
import { spendRequest } from "@/lib/credentials/rate-limit";
import { clientFor, withApi } from "@/test/api";
import { call, callText, ok, refusal } from "@/test/client";
import { api } from "./app";

describe("the API", () => {
  const t = withApi();

  test("needs a credential for everything but its description", async () => {
    const document = await (await api.request("/api/v1/openapi.json")).json();
    expect(document.openapi).toBe("3.1.0");
    const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((m) => [m, path]),
    );
    expect(routes.length).toBeGreaterThan(10);
    for (const [method, path] of routes) {
      for (const credential of ["", "hs_agent_unknown"]) {
        const reply = await clientFor(credential).send(method.toUpperCase(), path.replace("{id}", "1"));
        expect([refusal(reply), reply.headers.get("www-authenticate")]).toEqual(["401 unauthenticated", "Bearer"]);
      }
    }
  });

  test("answers with problem details for an unknown route, method or id", async () => {
    const route = await t.agent.get("/review");
    expect(route.headers.get("content-type")).toBe("application/problem+json");
    expect(route.json).toMatchObject({ type: "urn:holdshort:problem:not_found", title: "Not Found", status: 404 });
    const method = await t.agent.send("DELETE", "/reviews");
    expect([refusal(method), method.headers.get("allow")]).toEqual(["405 method_not_allowed", "POST, GET"]);
    for (const [path, status] of [
      ["/reviews", 200],
      ["/tasks", 405],
      ["/review", 404],
    ]) {
      const headers = { authorization: `Bearer ${t.agent.actor.key}` };
      expect((await api.request(`/api/v1${path}`, { method: "HEAD", headers })).status).toBe(status);
    }
    for (const id of ["1", "%00", crypto.randomUUID()])
      expect(refusal(await t.agent.get(`/reviews/${id}`))).toBe("404 not_found");
  });

  test("names what is wrong with any body", async () => {
    const review = await t.agent.create(call("pay", {}));
    const cases = [
      ['{"reason": ', "400 invalid_json"],
      [Uint8Array.of(0x7b, 0xff, 0x7d), "400 invalid_json"],
      ["[]", "422 invalid_request"],
      ['{"reason":"a","reason":"b"}', "422 invalid_request"],
      [`{"reason":${"[".repeat(200)}${"]".repeat(200)}}`, "422 too_deep"],
    ];
    for (const [body, expected] of cases) expect(refusal(await t.agent.act(review, "withdraw", body))).toBe(expected);
    expect(ok(await t.agent.send("POST", `/reviews/${review.id}/withdraw`)).status).toBe("withdrawn");
  });

  test("takes a body of 8 MiB and no more, and stops reading one that never ends", async () => {
    const sized = (bytes) => callText("pay", `{"blob":"${"x".repeat(bytes - callText("pay", '{"blob":""}').length)}"}`);
    await t.agent.create(sized(8 * 2 ** 20));
    expect(refusal(await t.agent.post(sized(8 * 2 ** 20 + 1)))).toBe("413 too_large");
    const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(2 ** 20)) });
    expect(refusal(await t.agent.send("POST", "/reviews", undefined, { body: endless, duplex: "half" }))).toBe(
      "413 too_large",
    );
  });

  test("returns a registry as it was sent", async () => {
    const schema = '{"properties":{"n":{"maximum":9007199254740993}}}';
    ok(await t.other.send("PUT", "/tools", `{"tools":[{"name":"pay","input_schema":${schema}}]}`));
    expect((await t.other.get("/tools")).text).toContain(schema);
    expect(refusal(await t.manager.get("/tools"))).toBe("403 forbidden");
  });

  test("counts a task once, with its latest status", async () => {
    const report = (client, status) => client.send("POST", "/tasks", { task_id: 7, status });
    for (const status of ["failed", "failed", "succeeded"])
      expect(ok(await report(t.agent, status))).toEqual({ task_id: "7", status });
    const { items } = ok(await t.auditor.get("/audit?action=task.ended"));
    expect(items.map(({ data }) => data.status)).toEqual(["succeeded", "failed"]);
    expect(refusal(await report(t.agent, "done"))).toBe("422 invalid_request");
    expect(refusal(await report(t.manager, "failed"))).toBe("403 forbidden");
  });
});

describe("the rate limit", () => {
  const t = withApi({ rateLimit: 2 });

  test("refuses a burst from one key and leaves the others alone", async () => {
    const replies = await Promise.all(Array.from({ length: 30 }, () => t.agent.get("/reviews")));
    const limited = replies.find(({ status }) => status !== 200);
    expect([refusal(limited), limited.headers.get("retry-after")]).toEqual(["429 rate_limited", "1"]);
    ok(await t.other.get("/reviews"));
  });

  test("refills at its rate, up to one second's worth", () => {
    const allowed = (now) => {
      try {
        spendRequest("key", now);
        return true;
      } catch {
        return false;
      }
    };
    expect([0, 0, 0, 499, 500, 60_000, 60_000, 60_000].map(allowed)).toEqual([
      true,
      true,
      false,
      false,
      true,
      true,
      true,
      false,
    ]);
  });
});
