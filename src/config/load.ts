export type { Config, ConfiguredServer, LoadOptions } from "./config.ts";
