import { Cell } from "./cell.ts";

// Routes are in the fragment, so the page needs no knowledge of where the server is mounted.

function read() {
  const [path = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { path: path.split("/").filter(Boolean), params: new URLSearchParams(query.join("?")) };
}

const route = new Cell(read());
addEventListener("hashchange", () => route.set(read()));

export const useRoute = () => route.use();

export function go(to: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", `#${to}`);
  route.set(read());
}

/** A filter or a tab that is kept in the address, so that a view can be shared and reloaded. */
export function useParam(name: string): [value: string, set: (value: string) => void] {
  function set(value: string): void {
    const { path, params } = read();
    if (value === "") params.delete(name);
    else params.set(name, value);
    go(`/${path.join("/")}${params.size > 0 ? `?${params.toString()}` : ""}`, { replace: true });
  }
  return [useRoute().params.get(name) ?? "", set];
}
