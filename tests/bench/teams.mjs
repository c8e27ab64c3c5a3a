// Times the Teams screen in Chromium, with 10,000 people in 1,000 teams of whom 400 are out of step.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROLECALL, SCRATCH, estate, writeWorkspace } from "./estate.mjs";
import { median, printTable, timedClick, withPage } from "./harness.mjs";

const RUNS = 5;
const ONE_MOVER_IN = 25;

const intended = estate("teams", 10_000);
const policy = execFileSync(ROLECALL, ["policy", join(SCRATCH, writeWorkspace("teams-intended", intended))], {
  maxBuffer: 1 << 26,
  stdio: "pipe",
});
const moved = (user, at) => ({ ...user, roles: [user.roles[0], intended.teams[at % intended.teams.length]] });
const users = intended.users.map((user, at) => (at % ONE_MOVER_IN ? user : moved(user, at)));
const drifted = writeWorkspace("teams-drifted", { ...intended, users });

await withPage(async (page) => {
  const link = (name) => page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name });
  const reconcile = page.getByRole("button", { name: "Draft the changes" });
  await page.goto(`?open=${drifted}#/teams`);
  await page.getByLabel("Open a policy file").setInputFiles({ name: "policy.yaml", mimeType: "text/yaml", buffer: policy });
  await reconcile.waitFor();
  const [opening, drafting] = [[], []];
  while (opening.length < RUNS) {
    await link("Settings").click();
    opening.push(await timedClick(link("Teams"), ".page h1"));
    drafting.push(await timedClick(reconcile, ".page .notice"));
    await page.getByRole("banner").getByRole("button", { name: "Undo" }).click();
  }
  printTable("The Teams screen", [["Milliseconds", { "Open Teams": median(opening), "Draft the changes": median(drafting) }]]);
});
