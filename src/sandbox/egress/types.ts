import type { Endpoint } from "./hosts.ts";

export interface EgressRules {
  /** `example.com`, `*.example.com` or `127.0.0.1:8123`. With no port, 80 and 443. None by default. */
  allowedHosts?: readonly string[];
  /** Headers that the proxy adds for a host, by the same patterns, so that the sandbox never holds them. */
  credentials?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

export interface EgressDecision {
  host: string;
  port: number;
  allowed: boolean;
  /** For a refusal: why, and the way to allow it. */
  reason?: string;
}

export interface ProxyOptions extends EgressRules {
  onDecision(decision: EgressDecision): void;
  /** Gives a name's addresses. It is asked only about allowed names. */
  resolve?(host: string): Promise<string[]>;
}

/** An HTTP proxy with one policy, for one sandbox. */
export interface EgressProxy {
  /** A Unix socket, alone in a private folder. */
  readonly socketPath: string;
  /** Whether the rules list the name `localhost`, which otherwise means the sandbox's own loopback. */
  readonly allowsLocalhost: boolean;
  /** Lets one more endpoint through, as if the rules listed it. A link-local address stays refused. */
  allow(endpoint: Endpoint): void;
  /** Also listens on a loopback port, for a back end that cannot be given a socket. */
  listen(): Promise<number>;
  close(): Promise<void>;
}
