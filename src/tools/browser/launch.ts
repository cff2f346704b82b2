import { spawn } from "node:child_process";
import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { BrowserContext } from "playwright-core";
import { messageOf, ToolError } from "../../core/errors.ts";
import { rootsOf } from "../../sandbox/backends/programs.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import { startProxy } from "../../sandbox/egress/proxy.ts";
import type { EgressDecision, EgressProxy } from "../../sandbox/egress/types.ts";
import { findChromium } from "./executable.ts";
import { DEFAULT_VIEWPORT } from "./options.ts";
import { Pipe } from "./pipe.ts";
import type { BrowserSetup } from "./setup.ts";

const START_MS = 60_000;
/** Chromium takes DevTools on descriptors 3 and 4, and a sandbox passes on only the standard three. */
const SCRIPT = String.raw`printf '%s\0' "$HTTP_PROXY"; exec "$@" 3<&0 4>&1 </dev/null >&2`;

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--no-startup-window",
  "--no-first-run",
  "--no-default-browser-check",
  // Only the pages' context is given the proxy. What Chromium would send for itself has no way out.
  "--proxy-server=http://nowhere.invalid",
  "--proxy-bypass-list=<-loopback>",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  "--disable-quic",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-component-extensions-with-background-pages",
  "--disable-default-apps",
  "--disable-extensions",
  "--disable-sync",
  "--disable-breakpad",
  "--disable-field-trial-config",
  "--disable-features=AutofillServerCommunication,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,PaintHolding,Translate,WebRtcHideLocalIpsWithMdns",
  "--no-pings",
  "--password-store=basic",
  "--use-mock-keychain",
  // What Playwright relies on.
  "--enable-features=CDPScreenshotNewSurface",
  "--allow-pre-commit-input",
  "--disable-back-forward-cache",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-hang-monitor",
  "--disable-popup-blocking",
  "--disable-prompt-on-repost",
  "--disable-dev-shm-usage",
  "--disable-gpu",
  "--disable-smooth-scrolling",
  "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
  "--force-color-profile=srgb",
  "--mute-audio",
];

export interface Chromium {
  context: BrowserContext;
  proxy: EgressProxy;
  pipe: Pipe;
  /** Where it puts downloads. */
  downloads: string;
  /** Leaves no process and no folder. */
  close(): Promise<void>;
}

/** Starts Chromium in the sandbox, where it sees a private folder and not the workspace. */
export async function launch(
  setup: BrowserSetup,
  workspace: Boundary,
  onDecision: (decision: EgressDecision) => void,
): Promise<Chromium> {
  const { sandbox, egress, viewport = DEFAULT_VIEWPORT } = setup;
  const otherRoots = rootsOf(workspace);
  const program = findChromium(setup, ...otherRoots);
  const stack = new AsyncDisposableStack();
  let said = "";
  try {
    const proxy = await startProxy({ allowedHosts: egress.allowedHosts, onDecision });
    stack.defer(() => proxy.close());
    const root = await realpath(await mkdtemp(join(tmpdir(), "fairlead-browser-")));
    stack.defer(removeIfOrphaned([root, dirname(proxy.socketPath)]));
    stack.defer(() => rm(root, { recursive: true, force: true, maxRetries: 3 }));
    const downloads = join(root, "downloads");
    await mkdir(downloads);

    // Chromium's own sandbox cannot start as root, nor in most others.
    const unconfined = sandbox.confines || process.getuid?.() === 0 ? ["--no-sandbox"] : [];
    const confined = await sandbox.start({
      argv: ["/bin/sh", "-c", SCRIPT, "sh", program, ...FLAGS, ...unconfined, `--user-data-dir=${root}/profile`],
      boundary: { root, hidden: [], readOnly: [], otherRoots },
      env: { HOME: root, ...(!sandbox.confines && { TMPDIR: root }) },
      proxy,
    });
    stack.defer(() => confined.kill());
    confined.stderr.setEncoding("utf8").on("data", (text: string) => (said = (said + text).slice(-600)));
    const pipe = new Pipe(confined);
    const { chromium } = await import("playwright-core");
    const server = await pipe.greeting;
    if (server === "") throw new Error("it was given no proxy");
    const ended = confined.exited.then((code) => Promise.reject(new Error(`it exited with code ${code}`)));
    const browser = await Promise.race([
      ended,
      chromium.connectOverCDP(pipe, { artifactsDir: downloads, timeout: START_MS }),
    ]);
    const context = await browser.newContext({ viewport, proxy: { server, bypass: "<-loopback>" } });
    return { context, proxy, pipe, downloads, close: () => stack.disposeAsync() };
  } catch (error) {
    await stack.disposeAsync();
    const remedy = sandbox.confines
      ? `If ${program} is installed outside /usr, list its folder in sandbox.readOnly. \`fairlead doctor\` tests the sandbox.`
      : "Its own sandbox needs user namespaces, or its setuid helper.";
    const lines = [`The browser did not start: ${messageOf(error).split("\n")[0]}`, said.trim(), remedy];
    throw new ToolError(lines.filter(Boolean).join("\n"), { kind: "fatal" });
  }
}

/** Has the folders removed if this process dies, even by SIGKILL, which closes a pipe. Gives a way to call that off. */
function removeIfOrphaned(folders: string[]): () => Promise<void> {
  const script = 'read -r _; rm -rf -- "$@"; sleep 1; rm -rf -- "$@"';
  const child = spawn("/bin/sh", ["-c", script, "sh", ...folders], {
    cwd: "/",
    env: { PATH: "/usr/bin:/bin" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const ended = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
  return async () => {
    child.kill("SIGKILL");
    await ended;
  };
}
