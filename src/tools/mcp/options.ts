interface CommonOptions {
  /** Believe the server's annotations: `readOnlyHint` makes a read, `idempotentHint` a safe repeat. Otherwise every tool is a write. */
  trusted?: boolean;
  /** How long the server may take to start and list its tools. 30,000 by default. */
  connectTimeoutMs?: number;
  /** How long one call may take. 60,000 by default. */
  timeoutMs?: number;
}

export interface StdioServerOptions extends CommonOptions {
  command: string;
  args?: readonly string[];
  /** Added to a few harmless variables, such as PATH and HOME. Nothing else is inherited. */
  env?: Readonly<Record<string, string>>;
  cwd?: string;
}

export interface HttpServerOptions extends CommonOptions {
  /** A Streamable HTTP endpoint. */
  url: string;
  headers?: Readonly<Record<string, string>>;
}

export type McpServerOptions = StdioServerOptions | HttpServerOptions;
