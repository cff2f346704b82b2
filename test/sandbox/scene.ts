import { onTestFinished } from "vitest";
import { createSandbox } from "../../src/sandbox/create.ts";
import type { SandboxOptions } from "../../src/sandbox/sandbox.ts";
import { Scene } from "../../src/testing/contracts/sandbox/scene.ts";

export function sceneFor(own: SandboxOptions): Scene {
  const scene = new Scene((options) => createSandbox({ ...own, ...options }));
  onTestFinished(() => scene.close());
  return scene;
}
