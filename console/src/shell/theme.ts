import { storedCell } from "../cell.ts";

/** `light` or `dark`. Without one, the system decides. */
export const theme = storedCell("theme");

export function applyTheme(): void {
  const apply = () => (document.documentElement.dataset.theme = theme.get() ?? "system");
  apply();
  theme.subscribe(apply);
}
