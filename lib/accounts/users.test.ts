import { describe, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { authenticate } from "@/lib/credentials/authenticate";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { auditOf, newAddress, newSignedInUser, PASSWORD, race } from "@/test/accounts";
import { newAgent, newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { addTokenFor } from "./add-token";
import { addUser } from "./add-user";
import { changeUser } from "./change-user";
import { listUsers } from "./list-users";
import { resetPassword } from "./reset-password";

const demote = ({ email }) => changeUser(COMMAND_LINE, email, { role: "manager" });
const disable = ({ email }) => changeUser(COMMAND_LINE, email, { disabled: true });

describe("managing users", () => {
  withRuntime();

  test("a user is added with a password, or invited without one", async () => {
    const admin = await newUser("admin");
    const rows = await auditOf(async () => {
      const added = await addUser(admin, { email: "One@Example.com", role: "manager", password: PASSWORD });
      expect(added).toEqual({ email: "one@example.com", role: "manager" });
      const invited = await addUser(admin, { email: "two@example.com", role: "auditor" });
      expect(invited.invite_url).toMatch(/^http:\/\/127\.0\.0\.1:3000\/invitation\/[0-9a-f]{48}$/);
    });
    expect(rows).toEqual([
      { action: "user.created", by: admin.email, data: { email: "one@example.com", role: "manager" } },
      { action: "user.invited", by: admin.email, data: { email: "two@example.com", role: "auditor" } },
    ]);
  });

  test.each([
    ["email", "no address"],
    ["email", `${"a".repeat(300)}@example.com`],
    ["role", "owner"],
    ["name", " "],
    ["name", "a\u202eb"],
    ["password", ""],
    ["password", "123456789"],
    ["password", "x".repeat(257)],
  ])("a bad %s is refused at its field (%#)", async (field, value) => {
    await expect(
      addUser(COMMAND_LINE, { email: newAddress(), role: "operator", [field]: value }),
    ).rejects.toMatchObject({
      details: { errors: [{ pointer: `/${field}` }] },
    });
  });

  test("one address makes one user, even in a race", async () => {
    const calls = ["twin@example.com", "TWIN@example.com"].map((email) =>
      addUser(COMMAND_LINE, { email, role: "admin" }),
    );
    expect(await race(calls)).toEqual(["conflict", "ok"]);
  });

  test("a new role applies to open sign-ins, and is audited once", async () => {
    const user = await newSignedInUser();
    expect(await auditOf(() => Promise.all([demote(user), demote(user)]))).toMatchObject([
      { action: "user.role_changed", data: { email: user.email, from: "operator", to: "manager" } },
    ]);
    expect(await findSignedInUser(user.signInId)).toMatchObject({ role: "manager" });
  });

  test("disabling ends sign-ins for good, and tokens until the user is enabled", async () => {
    const { email, signInId } = await newSignedInUser();
    const { token } = await addTokenFor(COMMAND_LINE, email);
    const rows = await auditOf(async () => {
      await Promise.all([disable({ email }), disable({ email })]);
      expect(await authenticate(token)).toBeNull();
      expect(await race([addTokenFor(COMMAND_LINE, email)])).toEqual(["conflict"]);
      await changeUser(COMMAND_LINE, email, { disabled: false });
    });
    expect(rows).toMatchObject([{ action: "user.disabled" }, { action: "token.refused" }, { action: "user.enabled" }]);
    expect(await authenticate(token)).toMatchObject({ email });
    expect(await findSignedInUser(signInId)).toBeNull();
  });

  test("an unknown user is not found", async () => {
    const email = newAddress();
    const calls = [
      demote({ email }),
      disable({ email }),
      resetPassword(COMMAND_LINE, email),
      addTokenFor(COMMAND_LINE, email),
    ];
    expect(await race(calls)).toEqual(calls.map(() => "not_found"));
  });

  test.each(["operator", "manager", "auditor", "agent"])("the %s may not manage users", async (holder) => {
    const actor = await (holder === "agent" ? newAgent() : newUser(holder));
    const { email } = await newUser("operator");
    const calls = [
      addUser(actor, { email: newAddress(), role: "admin" }),
      listUsers(actor),
      changeUser(actor, email, { role: "admin" }),
      changeUser(actor, email, { disabled: true }),
      resetPassword(actor, email),
    ];
    expect(await race(calls)).toEqual(calls.map(() => "forbidden"));
  });
});

describe("the last admin", () => {
  withRuntime();

  test("a change that is refused in part is not made at all", async () => {
    const { email } = await newUser("operator");
    const rows = await auditOf(() => race([changeUser(COMMAND_LINE, email, { role: "admin", disabled: true })]));
    expect(rows).toEqual([]);
    expect(await listUsers(COMMAND_LINE)).toMatchObject([{ email, role: "operator" }]);
  });

  test("stays, in whatever order all admins are demoted and disabled", async () => {
    let last = await newUser("admin");
    for (let round = 0; round < 10; round++) {
      const [second, third] = [await newUser("admin"), await newUser("admin")];
      expect(await race([demote(last), disable(second), demote(third)])).toEqual(["conflict", "ok", "ok"]);
      const left = (await listUsers(COMMAND_LINE)).filter(
        (user) => user.role === "admin" && user.status !== "disabled",
      );
      expect(left).toHaveLength(1);
      [last] = left;
    }
    await expect(disable(last)).rejects.toThrow("is the only admin");
  });
});
