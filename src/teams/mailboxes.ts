export interface Letter {
  from: string;
  to: string;
  text: string;
  awaitsReply?: boolean;
}

/** What peers have sent one another. It is built again on replay from their journaled answers, which is what makes it durable. */
export class Mailboxes {
  /** In the order sent. */
  readonly sent: Letter[] = [];
  /** Those that came after the limit was reached. */
  readonly undelivered: Letter[] = [];
  readonly #unread = new Map<string, Letter[]>();
  readonly #awaited = new Map<string, Letter>();
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get left(): number {
    return this.#limit - this.sent.length;
  }

  send(letter: Letter): void {
    if (this.left <= 0) return void this.undelivered.push(letter);
    this.sent.push(letter);
    this.#deliver(letter);
  }

  /** Tells whoever awaits this peer that it will not answer. The limit does not apply: each notice answers a letter that counted. */
  giveUpOn(peer: string, notice: string): void {
    for (const [key, { from, to }] of this.#awaited) {
      if (from === peer) this.#awaited.delete(key);
      else if (to === peer) this.#deliver({ from: peer, to: from, text: notice });
    }
  }

  #deliver(letter: Letter): void {
    const { from, to, awaitsReply } = letter;
    this.#unread.set(to, [...(this.#unread.get(to) ?? []), letter]);
    this.#awaited.delete(JSON.stringify([to, from]));
    if (awaitsReply) this.#awaited.set(JSON.stringify([from, to]), letter);
  }

  take(name: string): Letter[] {
    const letters = this.#unread.get(name) ?? [];
    this.#unread.delete(name);
    return letters;
  }

  /** Who has asked whom, and has had no letter back. */
  waiting(): { peer: string; on: string }[] {
    return [...this.#awaited.values()].map(({ from, to }) => ({ peer: from, on: to }));
  }
}
