import { example, expect, expectAccessible, open, pick, test } from "./fixtures.js";

const why = (page) => page.getByRole("complementary", { name: "Why" });

test("the first visit shows one person's DAGs, and any mark says why", async ({ page }) => {
  await open(page);
  await expect(page.getByText("Sees 9 of 40 DAGs · 31 hidden")).toBeVisible();
  const mark = page.getByRole("link", { name: "trigger daily_close: allowed" });
  await mark.click();
  await expect(why(page)).toContainText("ana@example.com can trigger daily_close");
  await expect(why(page).getByRole("heading", { level: 3 })).toContainText(["IAM", "Sign-in", "Roles", "Grant on the DAG"]);
  await expect(why(page)).toContainText("the DAG is in the folder dags/finance");
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await expect(why(page)).toBeHidden();
  await expect(mark).toBeFocused();
  await page.goBack();
  await expect(why(page)).toBeVisible();
});

test("hidden DAGs, menus and other abilities have reasons too", async ({ page }) => {
  await open(page);
  await page.getByRole("button", { name: "Hidden" }).click();
  await page.getByRole("link", { name: "view board_pack: denied" }).click();
  await expect(why(page)).toContainText("None of their roles has it.");

  await page.getByRole("button", { name: /^Admin/ }).click();
  await page.getByRole("link", { name: "Denied Connections" }).click();
  await expect(why(page)).toContainText("cannot see the menu entry Admin > Connections");

  await page.getByRole("link", { name: "Cloud console" }).click();
  await expect(page.getByRole("columnheader")).toHaveText(["DAG", "List", "View", "Code", "Pause", "Trigger"]);
  await page.getByRole("link", { name: "Other abilities" }).click();
  await page.getByRole("link", { name: "Run Airflow commands" }).click();
  await expect(why(page)).toContainText("composer.environments.executeAirflowCommand");
  await expectAccessible(page);
});

test("a condition in IAM is unknown, not denied", async ({ page }) => {
  await open(page, "view-as?person=uma@example.com");
  await page.getByRole("link", { name: "view lead_scoring: unknown" }).click();
  await expect(why(page)).toContainText("only under the condition");
});

test("someone new, and a sign-in that is only played", async ({ page }) => {
  await open(page);
  await page.getByText("What if their sign-in were different?").click();
  await page.getByLabel("Sign-in scenario").selectOption("Deleted, then back through the REST API");
  await expect(page.getByText("Their first sign-in registers them as Op")).toBeVisible();
  await expect(page.getByText("Sees 40 of 40 DAGs")).toBeVisible();
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();

  await pick(page, "Person", "someone new");
  await expect(page.getByText("Sees 0 of 40 DAGs")).toBeVisible();
  await expect(page.getByLabel("Sign-in scenario")).toHaveValue("");
});

test("another way shows beside a denial, in the list, in Why and in the matrix", async ({ page }) => {
  const workspace = example();
  workspace.current.dags.find((dag) => dag.id === "board_pack").schedule = "on_assets";
  await open(page, "", workspace);
  await expect(page.getByText(/They can still trigger .*, by posting an event/)).toBeVisible();
  await page.getByRole("link", { name: "trigger board_pack: denied, but allowed by another way" }).click();
  await expect(why(page)).toContainText("ana@example.com cannot trigger board_pack");
  await expect(why(page)).toContainText("UserNoDags has can_create on Datasets.");
  await expectAccessible(page);

  await page.goto("?open=given.json#/matrix?ability=trigger");
  await expect(page.locator(".glyphs .other-way").first()).toHaveAttribute("d", /M/);
});

test("Why starts at its top for a new question or person, and Escape closes it from outside", async ({ page }) => {
  await page.setViewportSize({ width: 1600, height: 600 });
  await open(page);
  const body = why(page).locator(".side-panel-body");
  const scrollDown = async () => {
    await body.evaluate((element) => (element.scrollTop = 60));
    await expect(body).toHaveJSProperty("scrollTop", 60);
  };
  await page.getByRole("link", { name: "trigger daily_close: allowed" }).click();
  await scrollDown();
  await page.getByRole("link", { name: "view daily_close: allowed" }).click();
  await expect(why(page)).toContainText("can view daily_close");
  await expect(body).toHaveJSProperty("scrollTop", 0);
  await scrollDown();
  await pick(page, "Person", "ben@example.com");
  await expect(why(page)).toContainText("ben@example.com");
  await expect(body).toHaveJSProperty("scrollTop", 0);
  await expect(page.getByRole("combobox", { name: "Person" })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(why(page)).toBeHidden();
});
