// The worker's script: loads the files that the page hands over, and runs one job on them.
// protocol.rs has the messages.
/* global wasm_bindgen */
importScripts("./worker.js");

// Files are loaded side by side, but only so many bytes at once.
const MOST_BYTES = 64e6;

const nextMessage = () => new Promise((resolve) => addEventListener("message", ({ data }) => resolve(data), { once: true }));

async function load(task, files) {
  let loading = [];
  let bytes = 0;
  for (const [path, blob] of files) {
    if (!task.admits(path, blob.size)) continue;
    bytes += blob.size;
    if (bytes > MOST_BYTES) {
      await Promise.all(loading);
      loading = [];
      bytes = blob.size;
    }
    loading.push(blob.arrayBuffer().then(
      (buffer) => task.add(path, new Uint8Array(buffer)),
      (error) => task.unreadable(path, error.message),
    ));
  }
  await Promise.all(loading);
}

async function run(job) {
  await wasm_bindgen({ module_or_path: "./worker_bg.wasm" });
  const task = wasm_bindgen.Task.start(job, (reply) => postMessage(reply));
  if (!task) return;

  const nextBatch = () => {
    task.ask_for_files();
    return nextMessage();
  };
  let files = await nextBatch();
  while (files.length > 0) {
    // The page prepares the next batch while this one loads.
    [files] = await Promise.all([nextBatch(), load(task, files)]);
  }
  task.finish();
}

// The page hears of an error, but never of a rejected promise.
nextMessage().then(run).catch(reportError);
