/** Why a request has no identity. The message never quotes the credential. */
export class Rejection extends Error {
  /** `expired` is a genuine token whose client must hear a 401 to fetch the next. */
  readonly kind: "missing" | "invalid" | "expired";

  constructor(kind: Rejection["kind"], message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}
