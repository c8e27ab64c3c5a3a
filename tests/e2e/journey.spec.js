import { readFileSync } from "node:fs";
import { downloaded, expect, expectAccessible, goTo, open, pick, sample, saved, test } from "./fixtures.js";

const form = (page, name) => page.getByRole("navigation", { name: "Forms of the plan" }).getByRole("link", { name }).click();

test("real exports are imported, a DAG changes teams, and the commands are copied", async ({ page }) => {
  await open(page);
  await page.getByRole("link", { name: "Import your own" }).click();
  await page.getByLabel("Choose files").setInputFiles(sample("collected/whole.zip"));
  await page.getByRole("region", { name: "Preview" }).getByRole("button", { name: "Import", exact: true }).click();

  const viewAsBruno = async () => {
    await goTo(page, "View as");
    await pick(page, "Person", "bruno@example.com");
  };
  await viewAsBruno();
  await expect(page.getByText("Sees 1 of 2 DAGs")).toBeVisible();
  await expect(page.getByRole("table")).toContainText("payroll");
  await expectAccessible(page);

  await goTo(page, "DAGs");
  await page.getByRole("link", { name: "payroll", exact: true }).click();
  await pick(page, "Move to a folder", "dags/marketing");
  await viewAsBruno();
  await expect(page.getByText("Sees 0 of 2 DAGs")).toBeVisible();

  await saved(page);
  await page.reload();
  await expect(page.getByText("Sees 0 of 2 DAGs")).toBeVisible();
  await goTo(page, "Changes");
  await expect(page.getByText("bruno@example.com can no longer view or trigger payroll")).toBeVisible();
  await page.getByRole("group", { name: "Command", exact: true }).first().getByRole("button", { name: "Copy" }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied.replaceAll(/ \\\n +/g, " ").trim()).toBe(
    "gcloud storage mv --no-clobber gs://example-bucket/dags/finance/payroll.py gs://example-bucket/dags/marketing/payroll.py",
  );
  await expectAccessible(page);
});

test("a format 1 workspace opens, and its plan comes in every form", async ({ page }) => {
  await open(page, "changes", JSON.parse(readFileSync(new URL("../workspaces/format-1.json", import.meta.url))));
  const expected = {
    Script: "environment=prod",
    Overrides: '"api-composer_auth_user_registration_role" = "UserNoDags"',
    Rollback: "move finance/ledger.py",
    Summary: "ben@example.com",
    "Access table": "ana@example.com",
  };
  for (const [name, text] of Object.entries(expected)) {
    await form(page, name);
    await expectAccessible(page);
    expect(await downloaded(page, () => page.getByRole("button", { name: "Download" }).first().click())).toContain(text);
  }
});
