import { spawn } from "node:child_process";

/** With no shell, so that the URL stays one argument. It has been printed, so a failure needs no word. */
export function openBrowser({ href }: URL): void {
  const { platform, env } = process;
  const hasScreen =
    platform === "darwin" || platform === "win32" ? !env.SSH_CONNECTION : env.DISPLAY || env.WAYLAND_DISPLAY;
  if (!env.BROWSER && !hasScreen) return;
  const opener =
    platform === "win32" ? ["rundll32", "url.dll,FileProtocolHandler"] : [platform === "darwin" ? "open" : "xdg-open"];
  const [command = "", ...args] = env.BROWSER ? [env.BROWSER] : opener;
  spawn(command, [...args, href], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
