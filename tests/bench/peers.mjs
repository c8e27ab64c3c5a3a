// Times the engine's wasm beside Casbin and Cedar in Chromium, and checks that their answers match.
import { build } from "esbuild";
import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SCRATCH, SHAPES, WIDE, estate, writeWorkspace } from "./estate.mjs";
import { figure, median, printTable, withPage } from "./harness.mjs";

const RUNS = 3;

const here = (path) => join(import.meta.dirname, path);
await build({ entryPoints: [here("contenders.js")], outdir: SCRATCH, bundle: true, format: "esm", external: ["fs"] });
copyFileSync(here("node_modules/@cedar-policy/cedar-wasm/web/cedar_wasm_bg.wasm"), join(SCRATCH, "cedar.wasm"));
writeFileSync(join(SCRATCH, "blank.html"), "<!doctype html>");

/** The median of each time. Every run has a newly loaded page, so no engine starts warm. */
async function run(page, contender, input, runs) {
  const results = [];
  while (results.length < runs) {
    await page.goto("blank.html");
    const play = async ([name, json]) => (await import("/contenders.js"))[name](JSON.parse(json));
    results.push(await page.evaluate(play, [contender, JSON.stringify(input)]));
  }
  const times = ["parse", "load", "everyone", "one"].map((key) => [key, median(results.map((each) => each[key]))]);
  return { ...results[0], ...Object.fromEntries(times) };
}

async function compare(page, shape, size) {
  const environment = estate(shape, size);
  const sample = environment.users.filter(({ roles }) => roles[0] === "UserNoDags").slice(0, 200);
  const input = { ...environment, wide: WIDE, sample, workspace: writeWorkspace(`${shape}-${size}`, environment) };
  const ours = await run(page, "rolecall", input, RUNS);
  const casbin = await run(page, "casbin", input, RUNS);
  const cedar = await run(page, "cedar", input, 1);
  assert.equal(ours.total, casbin.total);
  for (const { lists } of [casbin, cedar]) {
    lists.forEach((ids, at) => assert.deepEqual(ours.lists[at], ids.toSorted()));
  }
  const [all, theirs] = [ours.load + ours.everyone, casbin.load + casbin.everyone];
  return {
    "Index and list everyone: Rolecall": all,
    "Load and list everyone: Casbin": theirs,
    "Casbin / Rolecall, everyone": `${figure(theirs / all)}×`,
    "The same, with parsing the workspace": `${figure(theirs / (all + ours.parse))}×`,
    "One person: Rolecall": ours.one,
    "One person: Casbin": casbin.one,
    "One person: Cedar": cedar.one,
    "Casbin / Rolecall, one person": `${figure(casbin.one / ours.one)}×`,
  };
}

await withPage(async (page) => {
  const columns = [["Teams, 1,000", await compare(page, "teams", 1000)]];
  for (const shape of ["teams", "distinct", "declared"]) {
    columns.push([SHAPES[shape].label, await compare(page, shape, 10_000)]);
  }
  printTable("Milliseconds", columns);
});
