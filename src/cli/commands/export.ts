import { showJson } from "../../display/escape.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { withStore } from "../store.ts";
import { printJson, stdout } from "../terminal/output.ts";

export function exportEvents(options: GlobalOptions, id: string | undefined): Promise<number> {
  return withStore(options, async (runtime) => {
    const collected: unknown[] = [];
    for await (const event of runtime.audit.export(id)) {
      if (options.json) collected.push(event);
      else stdout.write(`${showJson(event)}\n`);
      await stdout.flush();
      if (!stdout.isOpen) break;
    }
    if (options.json) printJson(collected);
    return EXIT.done;
  });
}
