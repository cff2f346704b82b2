import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { withRuntime } from "../open.ts";
import { IN_MEMORY } from "../store.ts";
import { shortPath } from "../terminal/format.ts";
import type { Check } from "./check.ts";

export async function checkStore(store: string): Promise<Check> {
  const name = "store";
  if (store === IN_MEMORY) {
    return { name, status: "warning", message: "in memory", remedy: "No run outlives its process. Remove `store`." };
  }
  try {
    let nearest = store;
    while (!existsSync(nearest) && !store.includes("://")) nearest = dirname(nearest);
    if (nearest === store) await withRuntime({ store }, (runtime) => runtime.list({ limit: 1 }));
    accessSync(nearest, constants.W_OK);
    return { name, status: "ok", message: shortPath(store) + (nearest === store ? "" : " (the first run creates it)") };
  } catch (error) {
    return { name, status: "failed", message: messageOf(error), remedy: "Set `store` to a file that you can write." };
  }
}
