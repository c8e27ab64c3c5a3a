// The worker's script: loads the files that the page hands over, and runs one import on them.
// Each message in either direction is a list that starts with the protocol's version.
/* global wasm_bindgen */
importScripts("./worker.js");

// Files are loaded side by side, but only so many at once.
const BATCH_FILES = 256;
const BATCH_BYTES = 64e6;
const PROGRESS_EVERY_MS = 50;

async function load(job, paths, blobs, progress) {
  for (let next = 0; next < paths.length; ) {
    const batch = [];
    for (let bytes = 0; next < paths.length && batch.length < BATCH_FILES && bytes < BATCH_BYTES; next++) {
      const [path, blob] = [paths[next], blobs[next]];
      if (!job.admits(path, blob.size)) continue;
      bytes += blob.size;
      batch.push(blob.arrayBuffer().then(
        (buffer) => () => job.add(path, new Uint8Array(buffer)),
        (error) => () => job.unreadable(path, error.message),
      ));
    }
    for (const finish of await Promise.all(batch)) finish();
    progress(next, paths.length);
  }
}

async function run([protocol, base, release, paths, blobs]) {
  await wasm_bindgen({ module_or_path: "./worker_bg.wasm" });
  const { Job } = wasm_bindgen;
  const send = (...message) => postMessage([Job.protocol(), ...message]);
  if (protocol !== Job.protocol()) return send("stale");

  let told = -Infinity;
  const progress = (stage) => (done, total) => {
    if (performance.now() - told < PROGRESS_EVERY_MS) return;
    told = performance.now();
    send(stage, done, total);
  };
  const job = new Job();
  await load(job, paths, blobs, progress("loading"));
  send("done", ...job.run(base, release, progress("reading")));
}

// The page hears of an error, but never of a rejected promise.
addEventListener("message", ({ data }) => run(data).catch(reportError));
