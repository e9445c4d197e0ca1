import { describe, expect, test } from "vitest";
import { accountLinks } from "@/db/schema";
import { auditOf, lapse, newAddress, PASSWORD, race, secretOf } from "@/test/accounts";
import { newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { completeSetup, isSetupLinkLive, issueSetupLink, needsSetup } from "./setup";

const newLink = async () => secretOf(await issueSetupLink());
const use = (secret, more) =>
  completeSetup({ secret, email: newAddress(), name: "Sample admin", password: PASSWORD, ...more });

describe("with no admin", () => {
  withRuntime();

  test("a made-up or expired link creates nobody", async () => {
    const secret = await newLink();
    await lapse(accountLinks, "expiresAt");
    expect(await race([use(secret), use("made-up")])).toEqual(["not_found", "not_found"]);
    expect(await needsSetup()).toBe(true);
  });

  test("a refused form does not use the link up", async () => {
    const secret = await newLink();
    const { email } = await newUser("operator");
    expect(await race([use(secret, { password: "short" }), use(secret, { email })])).toEqual([
      "conflict",
      "invalid_request",
    ]);
    expect(await isSetupLinkLive(secret)).toBe(true);
  });
});

describe("with links from several starts", () => {
  withRuntime();

  test("all of them work, and one use wins", async () => {
    const secrets = await Promise.all([newLink(), newLink()]);
    expect(await Promise.all(secrets.map((secret) => isSetupLinkLive(secret)))).toEqual([true, true]);
    const rows = await auditOf(async () => {
      const uses = [...secrets, ...secrets].map((secret) => use(secret));
      expect(await race(uses)).toEqual(["not_found", "not_found", "not_found", "ok"]);
    });
    expect(rows).toMatchObject([{ action: "user.created", by: rows[0].data.email, data: { role: "admin" } }]);
    expect(await issueSetupLink()).toBeNull();
  });
});

describe("with an admin added at the command line", () => {
  withRuntime();

  test("an earlier link stops working", async () => {
    const secret = await newLink();
    await newUser("admin");
    expect(await race([use(secret)])).toEqual(["not_found"]);
  });
});
