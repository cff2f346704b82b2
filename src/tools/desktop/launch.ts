import { randomInt } from "node:crypto";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import type { EgressProxy } from "../../sandbox/egress/types.ts";
import { Channel, type Reply } from "./channel.ts";
import { DRIVER, PACKAGES } from "./driver.ts";
import type { DesktopSetup } from "./setup.ts";
import { maxXwdBytes } from "./xwd.ts";

/** Far above those of people's own displays. With no sandbox, the numbers are shared with them. */
const DISPLAYS = [10_000, 59_000] as const;
const ENVIRONMENT = { GDK_BACKEND: "x11", QT_QPA_PLATFORM: "xcb", NO_AT_BRIDGE: "1" };

/** Starts a display and the application in one sandbox. What only the user can mend is `fatal`. */
export async function launch(setup: DesktopSetup, boundary: Boundary, proxy: EgressProxy): Promise<Channel> {
  const { sandbox, screen, command, env } = setup;
  const args = [String(randomInt(...DISPLAYS)), `${screen.width}x${screen.height}`, ...command];
  const confined = await sandbox
    .start({
      argv: ["bash", "--norc", "-c", DRIVER, "desktop", ...args],
      boundary,
      proxy,
      env: { ...ENVIRONMENT, ...env },
    })
    .catch((error: unknown) => {
      throw new ToolError(`The desktop's sandbox did not start: ${messageOf(error)}`, { kind: "fatal" });
    });
  const channel = new Channel(confined, maxXwdBytes(screen));
  const problem = await channel.ask().then((reply) => problemIn(reply, setup), messageOf);
  if (problem === undefined) return channel;
  await channel.close();
  throw new ToolError(problem, { kind: "fatal" });
}

function problemIn({ status, body }: Reply, { command, sandbox }: DesktopSetup): string | undefined {
  if (status === 0) return undefined;
  const said = body.toString().trim();
  const where = sandbox.backend === "oci" ? " in the sandbox's image" : "";
  if (status === 126)
    return `The desktop's application, \`${command[0]}\`, is not on the sandbox's PATH. Install it${where}, or correct \`desktop.command\`. A folder outside the system's and the workspace must be listed in \`sandbox.readOnly\`.`;
  if (status !== 127) return `Xvfb did not start: ${said}`;
  const missing = Object.entries(PACKAGES).filter(([program]) => said.split("\n").includes(program));
  const [programs, packages] = [missing.map(([program]) => program), missing.map(([, name]) => name)];
  return `The desktop needs ${programs.join(", ")} on the sandbox's PATH. On Debian or Ubuntu, run \`sudo apt-get install ${packages.join(" ")}\`${where}.`;
}
