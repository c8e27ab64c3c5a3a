// The worker's script: loads the files that the page hands over, and runs one import on them.
// The page sends one request, and then a batch of files whenever it is asked for some.
// The request and each reply is a list that starts with the protocol's version.
/* global wasm_bindgen */
importScripts("./worker.js");

// Files are loaded side by side, but only so many bytes at once.
const MOST_BYTES = 64e6;
const PROGRESS_EVERY_MS = 50;

const nextMessage = () => new Promise((resolve) => addEventListener("message", ({ data }) => resolve(data), { once: true }));

async function load(job, files) {
  let [loading, bytes] = [[], 0];
  for (const [path, blob] of files) {
    if (!job.admits(path, blob.size)) continue;
    if ((bytes += blob.size) > MOST_BYTES) {
      await Promise.all(loading);
      [loading, bytes] = [[], blob.size];
    }
    loading.push(blob.arrayBuffer().then(
      (buffer) => job.add(path, new Uint8Array(buffer)),
      (error) => job.unreadable(path, error.message),
    ));
  }
  await Promise.all(loading);
}

async function run([protocol, base, release, total]) {
  await wasm_bindgen({ module_or_path: "./worker_bg.wasm" });
  const { Job } = wasm_bindgen;
  const send = (...message) => postMessage([Job.protocol(), ...message]);
  if (protocol !== Job.protocol()) return send("stale");

  let told = -Infinity;
  const progress = (stage) => (done, of) => {
    if (performance.now() - told < PROGRESS_EVERY_MS) return;
    told = performance.now();
    send(stage, done, of);
  };
  const job = new Job();
  const ask = () => {
    send("files");
    return nextMessage();
  };
  for (let done = 0, files = await ask(); files.length > 0; ) {
    done += files.length;
    [files] = await Promise.all([ask(), load(job, files)]);
    progress("loading")(done, total);
  }
  send("done", ...job.run(base, release, progress("reading")));
}

// The page hears of an error, but never of a rejected promise.
nextMessage().then(run).catch(reportError);
