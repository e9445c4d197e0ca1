import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, expectAccessible, test, unique } from "./support";

test("an admin sets up a channel, tests it, and retries what it missed", async ({ page, signInAs, apiAs, agent }) => {
  let status = 503;
  const requests = [];
  const receiver = createServer(async (request, response) => {
    requests.push({ headers: request.headers, body: await text(request) });
    response.writeHead(status).end("Sample answer");
  }).unref();
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${receiver.address().port}/hook`;
  const name = unique("Wake");
  const dialog = page.getByRole("dialog");
  const row = page.getByRole("row").filter({ hasText: name });
  const choose = async (action) => {
    await page.getByRole("button", { name: `Actions for ${name}` }).click();
    await page.getByRole("menuitem", { name: action }).click();
  };

  await signInAs("admin");
  await page.goto("/settings/channels");
  await page.getByRole("button", { name: "New channel" }).click();
  await dialog.getByRole("button", { name: /^Webhook/ }).click();
  await dialog.getByLabel("Name").fill(name);
  await dialog.getByLabel("URL").fill("no address");
  await dialog.getByLabel("High").check();
  await dialog.getByLabel("Belongs to").selectOption(agent.name);
  await dialog.getByRole("button", { name: "Create channel" }).click();
  await expect(dialog.getByRole("alert")).toHaveText("Must start with https:// or http://");
  await expect(dialog.getByLabel("URL")).toBeFocused();
  await expectAccessible(page);
  await dialog.getByLabel("URL").fill(url);
  await dialog.getByRole("button", { name: "Create channel" }).click();
  const secret = await dialog.getByText(/^whsec_/).textContent();
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(row).toContainText("Priority: high");

  await page.getByRole("button", { name: `Test ${name}` }).click();
  await expect(page.getByRole("status").filter({ hasText: "not delivered" })).toContainText("HTTP 503: Sample answer");
  await expect(row).toContainText("Failing");
  await expectAccessible(page);

  status = 410;
  await agent.create({ pending_action: { tool: "look_up", arguments: {} } });
  const review = await agent.create({ severity: "high", pending_action: { tool: "restart", arguments: {} } });
  await page.getByRole("link", { name: "Deliveries", exact: true }).first().click();
  await page.getByRole("combobox", { name: "Channel" }).selectOption({ label: name });
  const delivery = row.filter({ hasText: "review.created" });
  await expect(delivery).toContainText("HTTP 410");
  await expect(delivery.getByRole("link")).toHaveAttribute("href", `/reviews/${review.id}`);
  await delivery.getByRole("button", { name: "Retry" }).click();
  await expect(delivery.getByRole("alert")).toHaveText("The channel is disabled. Enable it first.");
  await expectAccessible(page);

  status = 200;
  await page.goto("/settings/channels");
  expect(await page.content()).not.toContain(secret);
  await choose("Enable");
  await dialog.getByRole("button", { name: "Enable channel" }).click();
  await expect(dialog).toBeHidden();
  await choose("Edit");
  await dialog.getByLabel("Critical").check();
  // What a colleague changes while the form is open is kept.
  const colleague = await apiAs("admin");
  const stored = async () => (await colleague.send("GET", "/channels")).json.items.find((each) => each.name === name);
  await colleague.send("PATCH", `/channels/${(await stored()).id}`, { kinds: ["checkpoint"] });
  await dialog.getByRole("button", { name: "Save channel" }).click();
  await expect(row).toContainText("Priority: critical, high");
  expect((await stored()).kinds).toEqual(["checkpoint"]);
  await row.getByRole("link", { name: "1 failed" }).click();
  await expect(page.getByRole("combobox", { name: "State" })).toHaveValue("failed");
  await page.getByRole("combobox", { name: "State" }).selectOption("Any state");
  await page.waitForURL((address) => !address.searchParams.has("state"));
  await delivery.getByRole("button", { name: "Retry" }).click();
  await expect(delivery).toContainText("Delivered2 attempts");
  const { body, headers } = requests.at(-1);
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: "review.created" });

  await page.goto("/settings/channels");
  await expect(row).toContainText("Working");
  await choose("Delete");
  await dialog.getByRole("button", { name: "Delete channel" }).click();
  await expect(dialog).toBeHidden();
  await expect(row).toHaveCount(0);
  receiver.close();
});
