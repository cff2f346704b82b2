import type { ReactNode } from "react";

/** A column of content that scrolls, by the keyboard too. */
export function Sheet({ label, isBroad = true, children }: { label: string; isBroad?: boolean; children: ReactNode }) {
  return (
    <section className="scroll" tabIndex={0} aria-label={label}>
      <div className={isBroad ? "sheet broad" : "sheet"}>{children}</div>
    </section>
  );
}
