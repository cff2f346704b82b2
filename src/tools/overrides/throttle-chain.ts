import type { Clock } from "../../core/clock.ts";
import type { Rates } from "../../core/shared.ts";
import { type Permit, Throttle } from "../../core/throttle.ts";

/** Several throttles as one. Every chain must list the throttles that it shares in the same order, or two could deadlock. */
export class ThrottleChain extends Throttle {
  readonly #links: readonly Throttle[];

  constructor(links: readonly Throttle[]) {
    super({});
    this.#links = links;
  }

  override request(clock: Clock, grant: (permit: Permit) => void, rates?: Rates): () => void {
    const held: Permit[] = [];
    const leaves: (() => void)[] = [];
    let isGranted = false;
    const release = (healthy?: boolean) => {
      for (const permit of held.splice(0).toReversed()) permit.release(healthy);
    };
    const advance = () => {
      const link = this.#links[held.length];
      if (!link) {
        isGranted = true;
        return grant({ release });
      }
      const leave = link.request(
        clock,
        (permit) => {
          held.push(permit);
          advance();
        },
        rates,
      );
      leaves.push(leave);
    };
    advance();
    return () => {
      if (isGranted) return;
      for (const leave of leaves) leave();
      release();
    };
  }

  override openForMs(now: number): number {
    return this.#links.reduce((ms, link) => ms || link.openForMs(now), 0);
  }
}
