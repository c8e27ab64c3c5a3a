// The draft's edits: by action, and when they no longer apply.
import { example, expect, expectAccessible, goTo, open, saved, test } from "./fixtures.js";

const member = (name, role) => ({ membership: { email: `${name}@example.com`, role, held: true } });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const rows = (page) => page.getByRole("list", { name: "Edits" }).getByRole("listitem");

const team = {
  ...example(),
  draft: [{ create_role: { role: "tax" } }, member("ana", "tax"), member("ben", "tax"), member("ana", "ml")],
  actions: [{ label: "Added the team tax", edits: 3 }],
};

test("an edit that no longer applies is announced, kept, and holds up the plan", async ({ page }) => {
  await open(page, "changes", team);
  await button(page, "Revert: Create the role tax").click();
  await expect(page.getByText('2 edits no longer apply: there is no role "tax"')).toBeVisible();
  await saved(page);
  await goTo(page, "People");
  await page.reload();
  await page.getByRole("link", { name: "Settle or discard" }).click();
  await expect(page.getByRole("heading", { name: "2 edits no longer apply" })).toBeVisible();
  await expect(page.getByText("gcloud composer")).toHaveCount(0);
  await expectAccessible(page);

  await button(page, "Create it as an empty role").click();
  await expect(page.getByText("2 earlier edits apply again")).toBeVisible();
  await button(page, "Undo").click();
  await button(page, "Discard").click();
  await expect(rows(page)).toHaveText([/the role ml/]);
  await expect(page.getByText("gcloud composer").first()).toBeVisible();
});

test("edits are grouped by their action, which reverts as one", async ({ page }) => {
  await open(page, "changes", team);
  await expect(rows(page)).toHaveText([/Added the team tax\s*3 edits/, /Create/, /ana.*tax/, /ben.*tax/, /ana.*ml/]);
  await page.getByRole("button", { name: /^Added the team tax/ }).click();
  await expect(rows(page)).toHaveCount(2);
  await button(page, "Revert: Added the team tax").click();
  await expect(rows(page)).toHaveText([/ana.*ml/]);
});

test("a double click on Revert takes back one edit", async ({ page }) => {
  await open(page, "changes", team);
  await button(page, "Revert: Give ana@example.com the role tax").dblclick({ delay: 60 });
  await expect(rows(page)).toHaveText([/2 edits/, /Create/, /ben.*tax/, /ana.*ml/]);
});
