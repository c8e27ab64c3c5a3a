import { example, expect, expectAccessible, goTo, open, test } from "./fixtures.js";

const edited = {
  ...example(),
  draft: [
    { move_file: { from: "finance/fx_rates.py", to: "ml/fx_rates.py" } },
    { membership: { email: "femi@example.com", role: "Viewer", held: false } },
  ],
};

test("the review opens down to a person and a DAG, and one edit reverts alone", async ({ page }) => {
  await open(page, "changes", edited);
  await expect(page.getByRole("link", { name: "2 edits · 4 gain, 5 lose" })).toBeVisible();
  await page.getByText("4 people can no longer view or trigger fx_rates").click();
  await page.getByRole("button", { name: "ben@example.com" }).click();
  await expectAccessible(page);
  await page.getByRole("link", { name: "fx_rates", exact: true }).click();
  await expect(page.getByText("ben@example.com cannot see fx_rates")).toBeVisible();

  await goTo(page, "Changes");
  await page.getByRole("button", { name: /^Revert: Move/ }).click();
  await expect(page.getByRole("link", { name: "1 edit · 0 gain, 1 loses" })).toBeVisible();
  await page.getByRole("button", { name: "Discard all" }).click();
  await expect(page.getByText("The draft changes nothing yet")).toBeVisible();
});

const status = (page) => page.locator(".matrix-foot").getByRole("status");

test("the matrix marks changes", async ({ page }) => {
  await open(page, "matrix?people=ana@&by=dags&only=changes", edited);
  await expect(status(page)).toHaveText("ana@example.com cannot view board_pack");
  await page.getByLabel("Filter folders or DAGs").fill("fx_");
  await expect(status(page)).toHaveText("ana@example.com cannot view fx_rates · 1 lost");
  await expect(page.locator(".cells .lost")).toHaveAttribute("d", /^M0 0/);
});

test("the matrix works by keyboard and by mouse", async ({ page }) => {
  await open(page, "matrix?people=ana@");
  await page.getByRole("application").press("ArrowRight");
  await expect(status(page)).toHaveText("ana@example.com can view 8 of 8 DAGs in finance");
  await page.keyboard.press("Enter");
  await expect(page.getByText("ana@example.com can view budget_forecast")).toBeVisible();
  await page.locator(".cells").click({ position: { x: 12, y: 12 } });
  await expect(page.getByText("ana@example.com can view kpi_dashboard")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "marketing", exact: true }).click();
  await expect(page.locator(".column-labels")).toContainText("campaign_spend");
});
