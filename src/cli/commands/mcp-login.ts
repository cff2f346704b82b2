import { createInterface, type Interface } from "node:readline";
import { ToolError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import { mcpLogin } from "../../tools/mcp/oauth/index.ts";
import { probeServer } from "../../tools/mcp/probe.ts";
import { openBrowser } from "../browser.ts";
import { EXIT } from "../exit-codes.ts";
import { serverNamed } from "../mcp-server.ts";
import type { GlobalOptions } from "../options.ts";
import { commandLine, paragraph } from "../terminal/layout.ts";
import { canPrompt, printJson, printResult, stderr } from "../terminal/output.ts";
import { dim, MARKS, red } from "../terminal/style.ts";
import { warn } from "../terminal/warn.ts";

const PASTE_HINT = "If the browser is on another machine, its last page will not load. Paste that page's address here.";

interface LoginOptions extends GlobalOptions {
  scope?: string[];
  principal?: string;
  browser: boolean;
}

export async function login(options: LoginOptions, name: string): Promise<number> {
  const { server, store } = await serverNamed(name, options);
  const { principal } = options;
  const target = principal === undefined ? name : `${name} for ${principal}`;
  let reader: Interface | undefined;
  try {
    const { issuer, scopes } = await mcpLogin(name, server, {
      scopes: options.scope?.flatMap((each) => each.match(/\S+/g) ?? []),
      principal,
      store,
      onUrl(url, paste) {
        const asked = url.searchParams.get("scope");
        stderr.print([
          paragraph(`To sign in to ${target}${asked ? `, granting ${asked}` : ""}, open:`),
          commandLine(url.href),
          paragraph(PASTE_HINT, "", dim),
        ]);
        if (options.browser && canPrompt(options)) openBrowser(url);
        reader = readPastes(paste, canPrompt(options));
      },
    }).finally(() => reader?.close());
    const probe = await probeServer(name, server, undefined, principal, store);
    if (!probe.ok) warn(probe.error);
    printResult(
      options,
      { server: name, principal, issuer, scopes, tools: probe.ok ? probe.tools.length : null },
      () => [
        paragraph(
          `Signed in to ${target}${probe.ok ? `: ${plural(probe.tools.length, "tool")}` : ""}.`,
          `${MARKS.ok} `,
        ),
      ],
    );
    return EXIT.done;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    if (options.json) printJson({ error: { code: "login", message: error.message } });
    stderr.print([paragraph(error.message, `${red("error:")} `)]);
    return EXIT.failed;
  }
}

/** A terminal is read raw, since its own line editor cuts a long address short. The end of input ends nothing. */
function readPastes(paste: (address: string) => string | undefined, terminal: boolean): Interface {
  return createInterface({ input: process.stdin, output: terminal ? process.stderr : undefined, terminal, prompt: "" })
    .on("SIGINT", () => process.emit("SIGINT", "SIGINT"))
    .on("line", (line) => {
      const problem = line.trim() === "" ? undefined : paste(line);
      if (problem) warn(problem);
    });
}
