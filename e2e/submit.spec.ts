import { expect, expectAccessible, test } from "./support";

const PAYLOAD = '{"pending_action": {\n  "tool": "send_invoice",\n  "arguments": {"id": 9007199254740993}}}';

async function openForm(page, agent) {
  await page.goto("/submit");
  await expect(page.getByRole("button", { name: "Check" })).toBeEnabled();
  await page.getByLabel("Agent").selectOption(agent.name);
  return {
    text: page.getByRole("textbox", { name: "Payload" }),
    refusal: page.getByRole("form").getByRole("alert"),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    async upload(buffer) {
      const chooser = page.waitForEvent("filechooser");
      await page.getByRole("button", { name: "Choose a file" }).click();
      await (await chooser).setFiles({ name: "payload.json", mimeType: "application/json", buffer });
    },
  };
}

async function landedOn(page) {
  await page.waitForURL(/\/reviews\//);
  return new URL(page.url()).pathname.split("/").at(-1);
}

test("a manager mends a pasted payload, checks it and posts it", async ({ page, agent, signInAs, apiAs }) => {
  const manager = await signInAs("manager");
  await agent.registerTools([{ name: "send_invoice", input_schema: { properties: { id: { type: "integer" } } } }]);
  const form = await openForm(page, agent);

  const broken = PAYLOAD.replace('",', '"');
  await form.text.fill(broken);
  await form.press("Post");
  await expect(form.refusal).toContainText("line 3, column 3");
  await expect(form.text).toHaveValue(broken);

  await form.text.fill(PAYLOAD.replace(/\d+/, '"x"'));
  await form.press("Check");
  await expect(form.refusal).toContainText("id: Must be a whole number");
  await expectAccessible(page);

  await form.text.fill(PAYLOAD);
  await form.press("Check");
  await expect(page.getByText("This payload can be posted")).toBeVisible();
  expect((await agent.send("GET", "/reviews")).json.items).toEqual([]);

  await form.press("Post");
  const id = await landedOn(page);
  expect((await agent.send("GET", `/reviews/${id}/original`)).text).toBe(PAYLOAD);
  const { json } = await (await apiAs("auditor")).send("GET", `/audit?review_id=${id}`);
  expect(json.items).toMatchObject([{ action: "review.created", actor: { name: manager.email } }]);
});

test("a file goes byte for byte, and one past the limit is never sent", async ({ page, agent, signInAs, baseURL }) => {
  await signInAs("admin");
  await page.setViewportSize({ width: 360, height: 740 });
  const form = await openForm(page, agent);
  await form.text.fill("a draft");

  await form.upload(Buffer.alloc(8 * 1024 * 1024 + 1, " "));
  await expect(form.refusal).toContainText("larger than 8 MiB");
  await expect(form.text).toHaveValue("a draft");

  await form.upload(Buffer.from('{"kind": "tool_failure"}'));
  await expect(form.text).toBeHidden();
  await form.press("Check");
  await expect(page.getByText("it is degraded")).toBeVisible();
  await expectAccessible(page);
  await form.press("Remove the file");
  await expect(form.text).toHaveValue("a draft");

  const bytes = Buffer.alloc(8 * 1024 * 1024, " ");
  bytes.write(`\ufeff${PAYLOAD.replaceAll("\n", "\r\n")}`);
  await form.upload(bytes);
  await expect(form.text).toBeHidden();
  await form.press("Post");
  const original = await fetch(`${baseURL}/api/v1/reviews/${await landedOn(page)}/original`, {
    headers: { authorization: `Bearer ${agent.key}` },
  });
  expect(bytes.equals(Buffer.from(await original.arrayBuffer()))).toBe(true);
});

test("an auditor is turned away", async ({ page, signInAs }) => {
  await signInAs("auditor");
  await page.goto("/submit");
  await expect(page).toHaveURL("/forbidden");
  await expect(page.getByRole("form")).toHaveCount(0);
});
