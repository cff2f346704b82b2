import type { Surroundings } from "../gui/surroundings.ts";
import type { BrowserOptions } from "./options.ts";

export type BrowserSetup = Surroundings & BrowserOptions;
