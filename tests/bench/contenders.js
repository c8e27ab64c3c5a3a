// Runs in the browser: "which DAGs can this person view", asked of each engine in its fastest way.
import startCedar, { preparsePolicySet, statefulIsAuthorized } from "@cedar-policy/cedar-wasm/web";
import { Buffer } from "buffer";
import startRolecall, { Indexed, Parsed } from "../../target/bench/engine/bench.js";

globalThis.Buffer = Buffer;
const { StringAdapter, newEnforcer, newModelFromString } = await import("casbin");

const CASBIN_MODEL = `
[request_definition]
r = sub, obj, act
[policy_definition]
p = sub, obj, act
[role_definition]
g = _, _
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = (p.obj == "*" || r.obj == p.obj) && r.act == p.act && g(r.sub, p.sub)`;

const readers = (dag) => [...new Set([dag.folder, ...dag.readers])];

async function timed(work) {
  const start = performance.now();
  const value = await work();
  return [performance.now() - start, value];
}

/** The mean time for one of `people`, and each one's DAGs. */
async function each(people, list) {
  const [ms, lists] = await timed(async () => {
    const found = [];
    for (const person of people) found.push(await list(person));
    return found;
  });
  return { one: ms / people.length, lists };
}

export async function rolecall({ workspace, sample }) {
  await startRolecall({ module_or_path: "engine/bench_bg.wasm" });
  const text = await (await fetch(workspace)).text();
  const [parse, parsed] = await timed(() => new Parsed(text));
  const [load, engine] = await timed(() => new Indexed(parsed));
  const [everyone, total] = await timed(() => engine.list_everyone());
  return { parse, load, everyone, total, ...(await each(sample, ({ email }) => engine.dags_of(email))) };
}

// Its listing call, which is far quicker than one enforce() for each DAG.
export async function casbin({ users, dags, wide, sample }) {
  const policy = [
    ...wide.map((role) => `p, ${role}, *, read`),
    ...dags.flatMap((dag) => readers(dag).map((role) => `p, ${role}, ${dag.id}, read`)),
    ...users.flatMap(({ email, roles }) => roles.map((role) => `g, ${email}, ${role}`)),
  ].join("\n");
  const [load, enforcer] = await timed(() => newEnforcer(newModelFromString(CASBIN_MODEL), new StringAdapter(policy)));
  const list = ({ email }) => enforcer.getImplicitPermissionsForUser(email);
  const all = await each(users, list);
  const ids = (rules) => [...new Set(rules.map(([, id]) => id))];
  const total = all.lists.map(ids).reduce((sum, own) => sum + (own.includes("*") ? dags : own).length, 0);
  const { one, lists } = await each(sample, list);
  return { load, everyone: all.one * users.length, total, one, lists: lists.map(ids) };
}

// Two policies parsed beforehand, and only the entities that a request needs. It has no listing call.
export async function cedar({ dags, wide, sample }) {
  await startCedar({ module_or_path: "cedar.wasm" });
  preparsePolicySet("policies", {
    staticPolicies: `
      permit(principal, action, resource) when { principal in resource.readers };
      permit(principal, action, resource) when { principal in [${wide.map((name) => `Role::"${name}"`)}] };`,
  });
  const role = (id) => ({ type: "Role", id });
  const allows = ({ email, roles }, dag) => {
    const [principal, resource] = [{ type: "User", id: email }, { type: "Dag", id: dag.id }];
    const entities = [
      { uid: principal, attrs: {}, parents: roles.map(role) },
      { uid: resource, attrs: { readers: readers(dag).map((name) => ({ __entity: role(name) })) }, parents: [] },
    ];
    const action = { type: "Action", id: "read" };
    const request = { principal, action, resource, context: {}, entities, preparsedPolicySetId: "policies" };
    return statefulIsAuthorized(request).response.decision === "allow";
  };
  return each(sample.slice(0, 2), (person) => dags.filter((dag) => allows(person, dag)).map(({ id }) => id));
}
