// People, Roles, DAGs and Settings.
import { example, expect, expectAccessible, goTo, open, pick, test } from "./fixtures.js";

const panel = (page) => page.getByRole("complementary");
const dialog = (page) => page.getByRole("dialog");
const row = (page, name) => page.getByRole("row", { name });
const whoCan = (page) => page.getByRole("list", { name: "People who can" });
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const follow = (scope, name) => scope.getByRole("link", { name, exact: true }).click();

test("a DAG moves by keyboard or by drag, and who can follows it", async ({ page }) => {
  await open(page, "dags?dag=board_pack");
  await expect(whoCan(page)).toContainText("dmitri@example.com");
  await expect(whoCan(page)).not.toContainText("ana@example.com");
  await pick(page, "Move to a folder", "dags/finance");
  await expect(panel(page)).toContainText("dags/finance/board_pack.py");
  await panel(page).getByRole("button", { name: "Trigger" }).click();
  await expect(whoCan(page).getByRole("link", { name: "ana@example.com" })).toHaveAttribute(
    "href",
    "#/view-as?can=trigger&dag=board_pack&person=ana%40example.com",
  );
  await expect(row(page, "Select board_pack")).toContainText("Moved");

  await press(page, "Undo");
  await expect(panel(page)).toContainText("dags/analytics/board_pack.py");
  const link = (name) => page.getByRole("table", { name: "DAGs" }).getByRole("link", { name, exact: true });
  await link("board_pack").dragTo(link("tax"));
  await expect(panel(page)).toContainText("dags/finance/tax/board_pack.py");

  await link("finance").click();
  await expect(page).toHaveURL(/folder=finance/);
  await expect(whoCan(page)).toContainText("ana@example.com");
  await link("finance").press("ArrowLeft");
  await expect(link("tax")).toBeHidden();
});

test("access_control is edited flat or nested, and grants show where they come from", async ({ page }) => {
  await open(page, "dags?dag=lead_scoring");
  await expect(row(panel(page), "contractors")).toContainText("By hand");
  await expect(row(panel(page), "marketing")).toContainText("Folder");
  await press(page, "Edit access_control…");
  await pick(dialog(page), "Add a role", "finance");
  await dialog(page).getByLabel("Create runs").check();
  await expect(dialog(page)).toContainText("DAGs: can_read; DAG Runs: can_create");
  await expectAccessible(page);
  await press(dialog(page), "Save");
  await expect(row(panel(page), "finance")).toContainText(/read, create runs\s*access_control/);
  await expect(row(panel(page), "contractors")).toBeHidden();

  await pick(page, "Grant to a role by hand", "auditors");
  await dialog(page).getByLabel("Read", { exact: true }).check();
  await press(dialog(page), "Save");
  await expect(row(panel(page), "auditors")).toContainText("By hand");
});

test("an access_control that was not read is filled in, which is no change to the draft", async ({ page }) => {
  const workspace = example();
  delete workspace.current.dags.find(({ id }) => id === "lead_scoring").access_control;
  await open(page, "dags?dag=lead_scoring", workspace);
  await expect(row(panel(page), "contractors")).toContainText("Origin unknown");
  await press(page, "Fill in access_control…");
  await pick(dialog(page), "Add a role", "contractors");
  await dialog(page).getByLabel("Edit", { exact: true }).check();
  await press(dialog(page), "Save");
  await press(page, "Current");
  await expect(row(panel(page), "contractors")).toContainText("access_control");
});

test("people are found by numeric id, and edited in bulk", async ({ page }) => {
  await open(page, "people");
  const search = page.getByRole("searchbox");
  for (const text of ["accounts.google.com:117421982870042550749", "117421982870042550749", "conceicao"]) {
    await search.fill(text);
    await expect(page.getByRole("row")).toHaveText([/Person/, /ines@example.com/]);
  }
  await search.fill("");
  await page.getByLabel("Status").selectOption("Never signed in");
  await expect(page.getByRole("row")).toHaveText([/Person/, /yara@.*UserNoDags/, /zoe@.*UserNoDags/]);
  await page.getByLabel("Select all people found").check();
  await page.getByLabel("Status").selectOption("Everyone");
  await page.getByLabel("Select ana@example.com").check();
  await expect(page.getByText("3 selected")).toBeVisible();
  await pick(page, "Give a role", "auditors");
  await pick(page, "Any role", "auditors");
  await expect(page.getByRole("row")).toHaveText([/Person/, /ana@/, /tara@/, /yara@.*Pre-registered/, /zoe@/]);
  await press(page, "Deactivate");
  await expect(row(page, "ana@")).toContainText(/Inactive.*0$/);

  await press(page, "Current");
  await expect(page.getByRole("row")).toHaveText([/Person/, /tara@/]);
  await press(page, "Reactivate");
  await expect(page.getByRole("button", { name: "Draft" })).toHaveAttribute("aria-pressed", "true");
  await expect(row(page, "ana@")).toContainText("Signed in");
});

test("a role is cloned, changed, compared and deleted, and a refusal says why", async ({ page }) => {
  await open(page, "roles?role=Viewer");
  const readsDags = page.getByLabel("can_read on DAGs", { exact: true });
  await readsDags.click();
  await expect(page.getByRole("alert")).toContainText("back to \"Viewer\" at its next sync");
  await expect(readsDags).toBeChecked();

  await press(page, "Clone");
  await dialog(page).getByLabel("Name").fill("Op");
  await press(dialog(page), "Create");
  await expect(dialog(page)).toContainText("already a role");
  await dialog(page).getByLabel("Name").fill("lookers");
  await press(dialog(page), "Create");
  await expect(page.getByRole("heading", { name: "lookers" })).toBeVisible();
  await readsDags.press("Space");
  await expect(readsDags).not.toBeChecked();
  await expect(readsDags).toBeFocused();
  await follow(page, "Members");
  await pick(page, "Add a member", "hugo");
  await expect(row(page, "hugo@example.com")).toBeVisible();

  await follow(page.getByRole("region", { name: "Role", exact: true }), "Compare");
  await pick(page, "Add a role to compare", "Viewer");
  await page.getByLabel("Only differences").check();
  await expect(page.getByRole("row")).toHaveText([/lookers\s*Viewer/, /DAGsmenuread, menu/]);
  await follow(page, "Defaults by version");
  await page.getByLabel("Airflow version").selectOption("1.10");
  await expect(row(page, "all_dags")).toContainText("dag_edit, dag_read");

  await page.goto("./#/roles?role=lookers");
  await press(page, "Delete");
  await expect(page.getByRole("link", { name: "lookers" })).toBeHidden();
});

test("IAM decides who gets in: bindings, groups, custom roles and what is inherited", async ({ page }) => {
  const iamOfTara = async (word) => {
    await page.goto("./#/people?q=tara");
    await expect(row(page, "tara@")).toContainText(word);
    await page.goto("./#/settings?tab=iam");
  };
  await open(page, "settings?tab=iam");
  await press(page, "Take roles/composer.viewer from user:tara@example.com");
  await iamOfTara("No access");
  await page.getByLabel("Nothing else is inherited").uncheck();
  await iamOfTara("Unknown");
  await press(page, "Undo");

  await press(page, "Add a binding");
  await dialog(page).getByLabel("Member").fill("group:audit@example.com");
  await dialog(page).getByRole("combobox", { name: "IAM role" }).fill("projects/example-data/roles/looker");
  await page.keyboard.press("Tab");
  await press(dialog(page), "Add");
  await press(page, "Edit audit@example.com");
  await dialog(page).getByLabel("Members").fill("Tara Novak <Tara@example.com>");
  await press(dialog(page), "Save");
  await iamOfTara("Unknown");
  await press(page, "Edit projects/example-data/roles/looker");
  await dialog(page).getByLabel("composer.environments.get").check();
  await press(dialog(page), "Save");
  await iamOfTara("Passes");
});

test("a row's button acts on the row that it is in now", async ({ page }) => {
  await open(page, "roles?role=finance&part=members");
  await press(page, "Remove ana@example.com");
  await press(page, "Remove ben@example.com");
  await expect(page.getByRole("row")).toHaveText([/Person/, /chie@/, /dmitri@/, /victor@/]);
});

test("Settings previews another version with its own overrides, and shows role bindings", async ({ page }) => {
  const workspace = example();
  workspace.current.role_bindings = [{ role: "Op", members: ["group:data-team@example.com"] }];
  await open(page, "settings", workspace);
  await expect(page.getByRole("definition").filter({ hasText: "group:data-team@example.com" })).toBeVisible();
  await page.getByLabel("Preview an upgrade").selectOption("3.3");
  await expect(page.getByRole("banner")).toContainText("Airflow 3.3.1");
  await pick(page, "Role for newcomers", "Public");
  await expect(row(page, "[api]rbac_user_registration_role")).toContainText("Public");
  await page.getByLabel("Preview an upgrade").selectOption("1.10");
  await expect(page.getByLabel("Use roles")).not.toBeChecked();
  await page.getByLabel("Preview an upgrade").selectOption("");
  await expect(page.getByRole("banner")).toContainText("Airflow 2.11.1");
});

test("an environment is modelled from nothing", async ({ page }) => {
  await open(page);
  await press(page, "Workspace");
  await press(page, "New environment…");
  await press(dialog(page), "Create");
  await expect(page.getByText("No people yet")).toBeVisible();
  await goTo(page, "Settings");
  await page.getByLabel("A role for each folder").check();
  await goTo(page, "DAGs");
  for (const [id, folder] of [["payroll", "finance"], ["campaigns", "marketing"]]) {
    await press(page, "Add a DAG");
    await page.getByLabel("DAG id").fill(id);
    await dialog(page).getByLabel("Folder").fill(folder);
    await page.keyboard.press("Enter");
  }
  await goTo(page, "People");
  await press(page, "Add people");
  await page.getByLabel("E-mail addresses").fill("Ana Silva <Ana@example.com>, ben@example.com");
  await pick(dialog(page), "Add a role", "finance");
  await press(dialog(page), "Add");
  await expect(page.getByRole("row")).toHaveText([/Person/, /ana@example.com.*1$/, /ben@example.com.*1$/]);

  await goTo(page, "DAGs");
  await page.getByLabel("Select payroll").check();
  await press(page, "Remove");
  await goTo(page, "People");
  await expect(row(page, "ana@")).toContainText(/0$/);
});
