import { downloaded, expect, expectAccessible, open, pick, test } from "./fixtures.js";

const why = (page) => page.getByRole("complementary", { name: "Why" });

test("who can read connections: the list, its reasons, and its downloads with no edit", async ({ page }) => {
  await open(page, "who-can");
  await page.getByLabel("Ability").selectOption("Read connections");
  const rows = page.getByRole("table", { name: "People who can" });
  await expect(rows.getByRole("row", { name: /omar@example.com/ })).toContainText("Through Admin.");
  await expect(rows.getByRole("row", { name: /jonas@example.com/ })).toContainText("Around the roles");
  await rows.getByRole("link", { name: "jonas@example.com" }).click();
  await expect(why(page)).toContainText("storage.objects.create");
  await expectAccessible(page);

  const save = (name) => downloaded(page, () => page.getByRole("button", { name }).click());
  expect(await save("This list")).toContain("omar@example.com,allowed,direct");
  expect(await save("The whole access table")).toContain("person,roles,dag,folder,list");
});

test("one DAG can be asked about, and Why copies a reply", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "who-can?q=elena");
  await pick(page, "Any DAG, or pick one", "invoice_sync");
  await expect(page.getByRole("row", { name: /elena/ })).toContainText("By another way");
  await page.getByRole("link", { name: "elena@example.com" }).click();
  await why(page).getByRole("button", { name: "Copy a reply" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("for the role finance.");
});

test("in the matrix Why follows the ability, and Escape closes it from anywhere", async ({ page }) => {
  await open(page, "matrix?person=ana@example.com&dag=daily_close&can=view");
  await page.getByLabel("Ability").selectOption("Delete");
  await expect(why(page)).toContainText("cannot delete daily_close");
  await page.getByRole("application").focus();
  await page.keyboard.press("Escape");
  await expect(why(page)).toBeHidden();
});
