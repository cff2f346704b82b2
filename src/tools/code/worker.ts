import { parentPort } from "node:worker_threads";
import { loadImage } from "./image.ts";
import { Machine } from "./machine.ts";
import type { Progress, Step } from "./protocol.ts";

export type ToWorker = Step | "close";
export type FromWorker = Progress | "ready";

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin
const post = (message: FromWorker) => parentPort?.postMessage(message);

const image = await loadImage();
let machine = new Machine(image);
parentPort?.on("message", (message: ToWorker) => {
  if (message !== "close") return void machine.step(message).then(post);
  machine.close();
  machine = new Machine(image);
});
post("ready");
