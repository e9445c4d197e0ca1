import { expect, test } from "vitest";
import { auditOf, race } from "@/test/accounts";
import { newAgent, newUser } from "@/test/actors";
import { withRuntime } from "@/test/database";
import { authenticateMember, linkMember, listMembers, unlinkMember } from "./slack-members";

withRuntime();

const ids = (member_id) => ({ workspace_id: "T0SAMPLE", member_id });

test("a linked member acts as their user until unlinked, and each change is audited once", async () => {
  const [admin, { email, id }] = [await newUser("admin"), await newUser("operator")];
  const rows = await auditOf(async () => {
    await linkMember(admin, { email, workspace_id: " t0sample ", member_id: "u0one" });
    await linkMember(admin, { email, ...ids("U0ONE") });
    expect(await listMembers(admin)).toEqual([{ email, role: "operator", disabled: false, ...ids("U0ONE") }]);
    expect(await authenticateMember(ids("U0ONE"))).toMatchObject({ id, via: "slack" });
    await expect(authenticateMember({ ...ids("U0ONE"), workspace_id: "T0OTHER" })).rejects.toThrow("not linked");
    await unlinkMember(admin, ids("U0ONE"));
    await unlinkMember(admin, ids("U0ONE"));
  });
  const row = { by: admin.email, data: { email, ...ids("U0ONE") } };
  expect(rows).toEqual([
    { action: "slack_member.linked", ...row },
    { action: "slack_member.unlinked", ...row },
  ]);
  await expect(authenticateMember(ids("U0ONE"))).rejects.toThrow("workspace T0SAMPLE, member U0ONE");
});

test("a member belongs to one user, and a name is not taken for an id", async () => {
  const [admin, other] = [await newUser("admin"), await newUser("operator")];
  const link = ({ email }, member = "U0TWO") => linkMember(admin, { email, ...ids(member) });
  expect(await race([link(admin), link(other)])).toEqual(["conflict", "ok"]);
  await expect(link(other, "@sample")).rejects.toThrow("/member_id");
  await expect(link({ email: "nobody@example.com" })).rejects.toThrow("No user");
});

test("only an admin lists, links and unlinks", async () => {
  const manager = await newUser("manager");
  for (const actor of [manager, await newUser("operator"), await newUser("auditor"), await newAgent()]) {
    const link = { email: manager.email, ...ids("U0THREE") };
    const tries = [listMembers(actor), linkMember(actor, link), unlinkMember(actor, link)];
    expect(await race(tries)).toEqual(["forbidden", "forbidden", "forbidden"]);
  }
});
