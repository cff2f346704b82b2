import { mcpLogout } from "../../tools/mcp/oauth/index.ts";
import { EXIT } from "../exit-codes.ts";
import { serverNamed } from "../mcp-server.ts";
import type { GlobalOptions } from "../options.ts";
import { paragraph } from "../terminal/layout.ts";
import { printResult } from "../terminal/output.ts";

export async function logout(options: GlobalOptions & { principal?: string }, name: string): Promise<number> {
  const { principal } = options;
  const target = principal === undefined ? name : `${name} for ${principal}`;
  const { server, store } = await serverNamed(name, options);
  const { wasSignedIn, revoked } = await mcpLogout(name, server, { principal, store });
  const fate = revoked
    ? "deleted and revoked"
    : "deleted here, but its authorization server did not confirm revoking them";
  printResult(options, { server: name, principal, wasSignedIn, revoked }, () => [
    paragraph(wasSignedIn ? `Signed out of ${target}. Its tokens were ${fate}.` : `There was no login to ${target}.`),
  ]);
  return EXIT.done;
}
