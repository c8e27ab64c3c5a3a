// A form does what it shows: nothing typed is dropped or guessed, and one click acts once.
import { example, expect, expectAccessible, goTo, open, pick, test } from "./fixtures.js";

const panel = (page) => page.getByRole("complementary");
const dialog = (page) => page.getByRole("dialog");
const row = (page, name) => page.getByRole("row", { name });
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const picker = (scope, name) => scope.getByRole("combobox", { name });

test("a role that is typed and not picked is given, and other text stops the form", async ({ page }) => {
  await open(page, "people?q=jo@");
  await press(page, "Add people");
  await picker(page, "Add a role").fill("financ");
  await page.getByLabel("E-mail addresses").fill("Jo Díaz\tjo@example.com.\u200b");
  await press(dialog(page), "Add");
  await expect(dialog(page).getByRole("alert")).toContainText("“financ” is not an exact match");
  await expect(picker(page, "Add a role")).toHaveValue("financ");
  await expectAccessible(page);

  await picker(page, "Add a role").fill("finance");
  await page.getByLabel("E-mail addresses").focus();
  await press(dialog(page), "Add");
  await expect(row(page, "jo@example.com")).toContainText("finance");
});

test("a folder that is typed and not picked is an expectation's scope", async ({ page }) => {
  await open(page, "findings?tab=expectations");
  await press(page, "Add an expectation");
  await picker(page, "Who").fill("ml");
  await picker(page, "On which DAGs").fill("dags/finance");
  await picker(page, "On which DAGs").blur();
  await press(dialog(page), "Add");
  await expect(page.getByText("Members of ml can view every DAG in finance")).toBeVisible();
});

test("a recipe takes what is typed in its pickers", async ({ page }) => {
  await open(page, "recipes?recipe=pre-register");
  await picker(page, "Roles").fill("ml");
  await page.getByLabel("People").fill("zoe@example.com");
  await press(page, "Preview");
  await expect(page.getByText(/zoe@example.com can now .* in ml/).first()).toBeVisible();
});

test("a DAG moves to the folder that is named, never to one like it", async ({ page }) => {
  const workspace = example();
  workspace.current.dags.push({ id: "corp", file: "corp_finance/corp.py", access_control: "absent" });
  await open(page, "dags?dag=board_pack", workspace);
  await pick(page, "Move to a folder", "corp");
  await expect(page.getByText("“corp” is not an exact match")).toBeVisible();
  await expect(panel(page)).toContainText("dags/analytics/board_pack.py");
  await pick(page, "Move to a folder", "finance");
  await expect(panel(page)).toContainText("dags/finance/board_pack.py");
});

test("a double click removes one row, or one chip", async ({ page }) => {
  await open(page, "roles?role=finance&part=members");
  await page.getByRole("button", { name: "Remove ana@example.com" }).dblclick({ delay: 50 });
  await expect(page.getByRole("row")).toHaveText([/Person/, /ben@/, /chie@/, /dmitri@/, /victor@/]);

  await page.goto("./#/settings?tab=iam");
  const bins = page.getByRole("button", { name: /^Take roles/ });
  await expect(bins.first()).toBeVisible();
  const before = await bins.count();
  await bins.first().dblclick({ delay: 50 });
  await expect(bins).toHaveCount(before - 1);

  await page.goto("./#/roles?tab=compare&roles=Op%0Aml%0AUser");
  await page.getByRole("button", { name: "Remove Op" }).dblclick({ delay: 50 });
  await expect(page.getByRole("columnheader")).toHaveText(["Resource", "ml", "User"]);
});

test("bulk delete names whom it deletes, and the ticks go with them", async ({ page }) => {
  await open(page, "people");
  await page.getByLabel("Select ana@example.com").check();
  await page.getByLabel("Select ben@example.com").check();
  await page.getByRole("searchbox").fill("ben");
  await press(page, "Delete…");
  await expect(dialog(page).getByRole("listitem")).toHaveText(["ana@example.com", "ben@example.com"]);
  await expect(dialog(page)).toContainText("comes back as Op");
  await expectAccessible(page);
  await press(dialog(page), "Delete");
  await expect(page.getByRole("group", { name: "Selection" })).toBeHidden();
});

test("deleting the newcomers' role asks first", async ({ page }) => {
  await open(page, "settings");
  await pick(page, "Role for newcomers", "contractors");
  await page.goto("./#/roles?role=contractors");
  await press(page, "Delete");
  await expect(dialog(page)).toContainText("nobody new can sign in");
  await press(dialog(page), "Delete");
  await expect(page.getByRole("link", { name: "contractors" })).toBeHidden();
});

test("Back loses nothing that was typed", async ({ page }) => {
  await open(page, "recipes");
  await page.getByRole("link", { name: "Isolate teams by folder" }).click();
  await page.getByLabel("Teams").fill("finance: zoe@example.com");
  await page.goBack();
  await page.getByRole("link", { name: "Isolate teams by folder" }).click();
  await expect(page.getByLabel("Teams")).toHaveValue("finance: zoe@example.com");

  await goTo(page, "People");
  await press(page, "Add people");
  await page.getByLabel("E-mail addresses").fill("jo@example.com");
  await page.goBack();
  await expect(page).toHaveURL(/recipes/);
  await press(dialog(page), "Add");
  await expect(page.getByText("Added jo@example.com")).toBeVisible();
});

test("a fix's card warns of the expectation that it breaks", async ({ page }) => {
  await open(page, "view-as?person=elena@example.com&dag=fx_rates&can=view");
  await press(panel(page), "Pin as an expectation");
  const offer = panel(page).getByRole("group", { name: "Give elena@example.com the role finance" });
  await expect(offer).toContainText("Breaks the expectation “elena@example.com cannot view fx_rates”");
});

test("unknown DAGs and access_control are settled by hand, many at once", async ({ page }) => {
  const workspace = example();
  workspace.current.unnamed_dags = [
    { file: "finance/monthly.py", line: 4, cause: "may_not_exist", id: "monthly" },
    { file: "ml/factory.py", line: 9, cause: { depends_on: "variable" } },
    { file: "ml/old.py", line: 2, cause: "outside_code_may_define_dags" },
  ];
  await open(page, "dags", workspace);
  await expect(page.getByText("A manifest settles it")).toBeVisible();
  await press(page, "Say which…");
  const factory = dialog(page).getByRole("group", { name: "ml/factory.py" });
  await factory.getByLabel("Answer").selectOption("It defines these DAGs");
  await factory.getByLabel("DAG ids").fill("made_1\nmade_2");
  await press(dialog(page), "None exists");
  await expect(dialog(page).getByLabel("Answer").first().locator(":checked")).toHaveText("This DAG does not exist");
  await expectAccessible(page);
  await press(dialog(page), "Save");

  await expect(page.getByText("The access_control of 2 DAGs is not known.")).toBeVisible();
  await press(page, "Select to fill in");
  await press(page, "Fill in access_control…");
  await pick(dialog(page), "Add a role", "auditors");
  await press(dialog(page), "Save");
  await expect(page.getByText("A manifest settles it")).toBeHidden();
  await page.getByRole("searchbox").fill("made_");
  await expect(row(page, "made_2")).toContainText("Set");
});

test("a recipe says when the draft has changed under its remembered answers", async ({ page }) => {
  await open(page, "recipes?recipe=isolate");
  const teams = page.getByLabel("Teams");
  await teams.fill(`${await teams.inputValue()}ml: zoe@example.com`);
  await page.goto("./#/roles?role=finance&part=members");
  await press(page, "Remove ana@example.com");
  await page.goto("./#/recipes?recipe=isolate");
  await expect(teams).toHaveValue(/zoe@/);
  await press(page, "Start again");
  await expect(teams).not.toHaveValue(/zoe@|finance: ana@/);
  await teams.fill("nowhere: zoe@example.com");
  await press(page, "Preview");
  await expect(page.getByRole("alert")).toContainText("names no folder");
});
