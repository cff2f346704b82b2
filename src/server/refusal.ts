const STATUS = {
  usage: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
} as const;

/** Ends a request with `{ error: { code, message } }`. */
export class Refusal extends Error {
  readonly code: keyof typeof STATUS;
  readonly headers: Record<string, string>;

  constructor(code: Refusal["code"], message: string, headers: Record<string, string> = {}) {
    super(message);
    this.code = code;
    this.headers = headers;
  }

  toResponse(): Response {
    const { code, message, headers } = this;
    return Response.json({ error: { code, message } }, { status: STATUS[code], headers });
  }
}

export function stoppingRefusal(): Refusal {
  const headers = { "retry-after": "1", connection: "close" };
  return new Refusal("unavailable", "The server is stopping. Try again: no run is lost.", headers);
}

export function outageRefusal(): Refusal {
  return new Refusal("unavailable", "The database is away. Try again: no run is lost.", { "retry-after": "1" });
}
