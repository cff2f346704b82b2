import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import type { Size } from "../../core/gui.ts";
import { isRecord } from "../../core/json.ts";

export const DEFAULT_VIEWPORT: Size = { width: 1280, height: 800 };
const MAX_SIDE = 2000;

export interface BrowserOptions {
  /** Chromium or Chrome: a path, or a name on the PATH. By default it is looked for under its usual names. */
  executable?: string;
  /** 1280 by 800 by default, and at most 2,000 a side. */
  viewport?: Size;
  /** What the model can have typed, by name, into a page of exactly that origin. It never sees the value. */
  credentials?: Readonly<Record<string, { origin: string; value: string }>>;
}

const usage = (message: string) => new FairleadError("usage", message);

/** Throws a `usage` error that names the first fault. It never quotes a credential. */
export function checkBrowserOptions(options: BrowserOptions): void {
  rejectUnknownOptions("`browser`", options, ["executable", "viewport", "credentials"]);
  const { executable, viewport = DEFAULT_VIEWPORT, credentials = {} } = options;
  if (executable !== undefined && (typeof executable !== "string" || executable === ""))
    throw usage("`browser.executable` must be the path or the name of Chromium.");
  rejectUnknownOptions("`browser.viewport`", viewport, ["width", "height"]);
  for (const side of ["width", "height"] as const) {
    if (!(Number.isInteger(viewport[side]) && viewport[side] > 0 && viewport[side] <= MAX_SIDE))
      throw usage(`\`browser.viewport.${side}\` must be a whole number from 1 to 2,000.`);
  }
  if (!isRecord(credentials)) throw usage("`browser.credentials` must give an `origin` and a `value` for each name.");
  for (const [name, credential] of Object.entries(credentials)) {
    const where = `browser.credentials.${name}`;
    rejectUnknownOptions(`\`${where}\``, credential, ["origin", "value"]);
    const { origin, value } = credential;
    if (typeof value !== "string" || value.trim() === "" || /[\r\n]/.test(value))
      throw usage(`\`${where}.value\` must be one line of text. Is it empty, or does it end in a newline?`);
    const url = typeof origin === "string" ? URL.parse(origin) : null;
    if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/` || url.host.includes("*"))
      throw usage(`\`${where}.origin\` must be a scheme and a host with no path, as in "https://example.com".`);
  }
}
