// What the draft does: its edits, a large change, a preview, and copying from another environment.
import { example, expect, expectAccessible, goTo, open, pick, saved, test } from "./fixtures.js";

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

test("a change of many people is a table by team, also at 390 px", async ({ page }) => {
  const workspace = example();
  workspace.draft = workspace.current.users.map(({ email }) => ({ membership: { email, role: "Op", held: true } }));
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, "changes", workspace);
  await expect(page.getByRole("row", { name: /^finance/ })).toContainText(/→ 40.*Can now read connections/);
  expect(await page.locator(".page").evaluate((frame) => frame.scrollWidth - frame.clientWidth)).toBe(0);
  await page.getByText("Every change, by cause").click();
  await expect(page.getByText("They are given Op").first()).toBeVisible();
  await expectAccessible(page);
});

test("a preview is a checklist, whose fix stays when the preview ends", async ({ page }) => {
  await open(page, "changes", { ...example(), draft: [{ version: { airflow: "3.1.8", release: "3.1" } }] });
  await button(page, "Copy the summary").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("[ ] dags/marketing/lead_scoring.py");
  await expectAccessible(page);
  await page.getByRole("group", { name: "lead_scoring.py" }).getByRole("button", { name: "Fix now" }).click();
  await expect(page.getByText(/Nothing .* needs mending/)).toBeVisible();
  await button(page, "End the preview").click();
  await expect(rows(page)).toHaveText([/access_control of lead_scoring/]);
});

test("two environments are compared, and a role is copied into the open one's draft", async ({ page }) => {
  await open(page, "compare");
  await expect(page.getByText("There is only one environment here")).toBeVisible();
  for (const name of ["staging", "prod"]) {
    const workspace = example();
    workspace.current.address.name = name;
    if (name === "staging") {
      workspace.draft = [{ create_role: { role: "tax" } }, member("ana", "ml")];
    }
    const file = { name: "w.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(workspace)) };
    await page.getByRole("banner").locator("[type=file]").setInputFiles(file);
    await expect(page.getByTitle("Switch environment")).toContainText(name);
  }
  await page.getByRole("checkbox", { name: "tax" }).check();
  await expectAccessible(page);
  await button(page, "Copy 1 from staging to prod").click();
  await expect(page.getByText("Copied tax from staging")).toBeVisible();
  await expect(page.getByText("Nothing differs.")).toBeVisible();

  await page.getByRole("link", { name: "One person" }).click();
  await pick(page, "Person", "ana@example.com");
  await expect(page.getByRole("row", { name: "dags/ml" }).getByRole("cell")).toHaveText([/View: none/, /View: all/]);
  await button(page, "Swap sides").click();
  await expect(page.getByRole("row", { name: "dags/ml" }).getByRole("cell")).toHaveText([/View: all/, /View: none/]);
});

test("lost access that was in use comes first, and its smallest fix gives it back", async ({ page }) => {
  const workspace = example();
  const { username } = workspace.current.users.find(({ email }) => email === "ben@example.com");
  workspace.current.usage = {
    periods: [{ from: { day: "2026-11-05", second: 0 }, to: { day: "2027-01-04", second: 0 } }],
    uses: { [username]: [{ ability: "trigger", dag: "fx_rates", count: 3, last: "2027-01-02" }] },
  };
  workspace.draft = [{ move_file: { from: "finance/fx_rates.py", to: "ml/fx_rates.py" } }];
  await open(page, "changes", workspace);
  const inUse = page.getByRole("group", { name: "Lost access that was in use" });
  await expect(inUse).toContainText(/ben@example.com can no longer trigger fx_rates: 3 times.*Smallest fix/);
  await expectAccessible(page);
  await button(inUse, "Apply").click();
  await expect(inUse).toContainText("Nobody loses anything that the log of 2026-11-05 to 2027-01-04");
});
