import { z } from "zod";
import { ROLES } from "@/db/types";
import { addUser, newUser } from "@/lib/accounts/add-user";
import { changeUser, userChanges } from "@/lib/accounts/change-user";
import { findUser, listUsers } from "@/lib/accounts/list-users";
import { resetPasskeys } from "@/lib/accounts/passkeys/administer";
import { resetPassword } from "@/lib/accounts/reset-password";
import { unlinkUser } from "@/lib/accounts/unlink";
import { readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { body, content, listOf, time } from "@/server/api/base/shapes";

const user = z
  .object({
    id: z.uuid(),
    email: z.string(),
    name: z.string(),
    role: z.enum(ROLES),
    queues: z.array(z.string()).describe("From the policy and from groups. Every operator is in `default` too."),
    leads: z.array(z.string()),
    passkeys: z.int(),
    status: z.enum(["active", "invited", "reset", "disabled"]),
    sso: z.boolean(),
    disabled_by_groups: z.boolean(),
    link_expired: z.boolean(),
    link_mail_error: z.string().nullable(),
    last_signed_in_at: time.nullable(),
  })
  .meta({ id: "User" });

const emailed = z.literal(true).optional().describe("The link is also being mailed to the user.");
const created = z.object({ ...user.shape, invite_url: z.string().optional(), emailed });
const link = z.object({ email: z.string(), purpose: z.enum(["invitation", "reset"]), url: z.string(), emailed });
const params = z.object({ email: z.string().describe("The user's address.") });

export const userEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/users",
    operationId: "listUsers",
    tag: "Users",
    summary: "List the users",
    responses: { 200: content(listOf(user), "All users.") },
    handle: async ({ caller }) => json({ items: await listUsers(caller) }),
  },
  {
    method: "post",
    path: "/users",
    operationId: "addUser",
    tag: "Users",
    summary: "Create or invite a user",
    request: { body: body(newUser) },
    responses: { 201: content(created, "The user, with a link if they were given no password.") },
    refusals: { 409: "conflict" },
    async handle({ caller, request }) {
      const added = await addUser(caller, await readFields(request));
      return json({ ...(await findUser(caller, added.email)), ...added }, 201);
    },
  },
  {
    method: "patch",
    path: "/users/{email}",
    operationId: "changeUser",
    tag: "Users",
    summary: "Change a user's role, or disable or enable them",
    description: "Queues come from the policy. Users are never deleted.",
    request: { params, body: body(userChanges) },
    responses: { 200: content(user, "The user as they are now.") },
    refusals: { 409: "conflict" },
    handle: async ({ caller, params: { email = "" }, request }) =>
      json(await changeUser(caller, email, await readFields(request))),
  },
  {
    method: "post",
    path: "/users/{email}/reset",
    operationId: "resetPassword",
    tag: "Users",
    summary: "Reset a user's password and passkeys",
    description: "Someone who has not joined yet gets a new invitation.",
    request: { params },
    responses: { 200: content(link, "A link that sets a password, once.") },
    refusals: { 409: "conflict" },
    handle: async ({ caller, params: { email = "" } }) => json(await resetPassword(caller, email)),
  },
  {
    method: "delete",
    path: "/users/{email}/passkeys",
    operationId: "resetPasskeys",
    tag: "Users",
    summary: "Remove all passkeys of another user",
    request: { params },
    responses: { 200: content(z.object({ email: z.string(), removed: z.int() }), "How many were removed.") },
    refusals: { 409: "conflict" },
    handle: async ({ caller, params: { email = "" } }) => json(await resetPasskeys(caller, email)),
  },
  {
    method: "post",
    path: "/users/{email}/unlink",
    operationId: "unlinkUser",
    tag: "Users",
    summary: "Unlink a user from the identity provider",
    request: { params },
    responses: { 200: content(user, "The user as they are now.") },
    async handle({ caller, params: { email = "" } }) {
      await unlinkUser(caller, email);
      return json(await findUser(caller, email));
    },
  },
];
