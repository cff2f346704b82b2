import { mcpLogout } from "../../tools/mcp/oauth/index.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { paragraph } from "../terminal/layout.ts";
import { printResult } from "../terminal/output.ts";
import { serverNamed } from "./mcp-server.ts";

export async function logout(options: GlobalOptions, name: string): Promise<number> {
  const { wasSignedIn, revoked } = await mcpLogout(name, await serverNamed(name, options));
  const fate = revoked
    ? "deleted and revoked"
    : "deleted here, but its authorization server did not confirm revoking them";
  printResult(options, { server: name, wasSignedIn, revoked }, () => [
    paragraph(wasSignedIn ? `Signed out of ${name}. Its tokens were ${fate}.` : `There was no login to ${name}.`),
  ]);
  return EXIT.done;
}
