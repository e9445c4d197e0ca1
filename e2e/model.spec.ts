import { goodReply, isSummary, summaryFor } from "../test/model-replies";
import { MODEL_KEY, startModelServer } from "../test/model-server";
import { checkpoint, rawContext } from "../test/payloads";
import { until } from "../test/server";
import { createInstall, expect, expectAccessible, sceneClient, signIn, test } from "./support";

test("without a model, the settings say how to add one", async ({ page, signInAs }) => {
  await signInAs("admin");
  await page.goto("/settings/model");
  await expect(page.getByText("No model is configured")).toBeVisible();
  await expectAccessible(page);
});

test("the model's summary and drafts arrive on the open page, and the settings account for them", async ({ page }) => {
  test.slow();
  const model = await startModelServer();
  const install = await createInstall({ env: model.env() });
  let release;
  const holdBack = (reply) => {
    const released = new Promise((resolve) => {
      release = resolve;
    });
    model.script = (request) => released.then(() => reply(request));
  };
  try {
    const { url } = await install.serve();
    const agent = sceneClient(url, (await install.addAgent()).key);
    const admin = await install.addUser("admin");
    const api = sceneClient(url, await install.addToken(admin.email));
    await signIn(page, admin, url);

    const markup = "<img src=x onerror=alert()> stays text.";
    holdBack((request) => ({ write: { ...summaryFor(request), why: markup } }));
    const review = await agent.create(checkpoint({ pause_reason: markup, context_snapshot: "Noted. ".repeat(5000) }));
    await page.goto(review.url);
    await expect(page.getByText("Put together by Holdshort")).toBeVisible();
    await expect(page.getByText("The model is writing one")).toBeVisible();
    // The server loads the model's libraries for its first call.
    await until(() => model.requests.length > 0, "the first call");
    release();
    await expect(page.getByText("Written by compatible/sample-model")).toBeVisible();
    await expect(page.getByRole("definition").filter({ hasText: markup }).first()).toBeVisible();
    await expect(page.getByText("The context was trimmed")).toBeVisible();
    await expectAccessible(page);

    model.script = () => ({ write: "Sorry." });
    await page.getByRole("button", { name: "New summary" }).click();
    await expect(page.getByText("failed validation, so this summary stays")).toBeVisible();

    // A newer summary lands while the page cannot hear of it. The audit keeps the one on the screen.
    const onScreen = (await agent.read(review)).summary;
    const stateUrl = `${url}/api/ui/reviews/${review.id}/state`;
    const json = await (await page.request.get(stateUrl)).json();
    await page.route(stateUrl, (route) => route.fulfill({ json }));
    model.script = goodReply;
    await api.send("POST", `/reviews/${review.id}/summary`);
    await expect.poll(async () => (await agent.read(review)).summary.id).not.toBe(onScreen.id);
    await page.getByRole("button", { name: /^Approve/ }).click();
    await page.getByRole("button", { name: "Approve and run" }).click();
    const approvals = async () => (await api.send("GET", "/audit?action=review.approved")).json.items;
    await expect.poll(approvals).toMatchObject([{ data: { summary: onScreen } }]);
    await page.unroute(stateUrl);

    holdBack(goodReply);
    await page.goto((await agent.create(rawContext("clarification"))).url);
    await expect(page.getByText("is drafting this handoff")).toBeVisible();
    release();
    await expect(page.getByText("Drafted by compatible/sample-model")).toBeVisible();
    await expect(page.getByText("The previous report gives both figures.")).toBeVisible();

    model.script = (request) => (isSummary(request) ? goodReply(request) : { write: "I would rather write a poem." });
    await page.goto((await agent.create(rawContext("tool_failure"))).url);
    await page.getByRole("button", { name: "Show what the model wrote" }).click();
    await expect(page.getByText("I would rather write a poem.")).toHaveCount(2);
    await expectAccessible(page);

    await page.goto(`${url}/settings/model`);
    await page.getByRole("button", { name: "Test the model" }).click();
    await expect(page.getByText("The test passed")).toBeVisible();
    await expect(page.getByRole("table", { name: "Recent calls" }).getByRole("row", { name: /Test/ })).toBeVisible();
    await expect(page.getByRole("table", { name: "Validity" }).getByRole("row", { name: /Draft/ })).toContainText(
      "50%",
    );
    expect(await page.content()).not.toContain(MODEL_KEY);
    await expectAccessible(page);
  } finally {
    await page.close();
    await install.remove();
    await model.close();
  }
});
