// Times whole runs of the release command line, from export files.
import { spawnSync } from "node:child_process";
import { ROLECALL, SHAPES, changed, estate, writeExports } from "./estate.mjs";
import { median, printTable } from "./harness.mjs";

function timed(...words) {
  const once = () => {
    const start = performance.now();
    const { status } = spawnSync(ROLECALL, words, { stdio: "ignore" });
    // `check` exits 1 when it finds an error.
    if (status !== 0 && status !== 1) throw new Error(`rolecall ${words.join(" ")} failed`);
    return performance.now() - start;
  };
  return median(Array.from({ length: 5 }, once));
}

function measure(shape, size) {
  const environment = estate(shape, size);
  const before = writeExports(`${shape}-${size}`, environment);
  const pair = ["--from", before, "--to", writeExports(`${shape}-${size}-after`, changed(environment))];
  const person = ["--user", environment.users[0].email];
  return {
    "`diff`": timed("diff", ...pair),
    "`plan`": timed("plan", ...pair),
    "`check`": timed("check", before),
    "`explain`": timed("explain", before, ...person, "--can", "view", "--dag", "dag_000001"),
    "`access`, one person": timed("access", before, ...person),
  };
}

printTable("Milliseconds", [
  ["Teams, 1,000", measure("teams", 1000)],
  ...Object.entries(SHAPES).map(([shape, { label }]) => [label, measure(shape, 10_000)]),
]);
