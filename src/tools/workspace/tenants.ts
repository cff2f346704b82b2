import type { Resource, ToolContext } from "../../core/tool-context.ts";

/** What a tree has running in each folder that it works in, such as shells and desktops. */
class Tenants implements Resource {
  readonly outlastsWaits = true;
  readonly #keys = new Map<string, Map<object, object>>();
  readonly #running = new Map<string, Resource[]>();

  keyAt(root: string, key: object): object {
    const keys = this.#keys.get(root) ?? new Map<object, object>();
    const own = keys.get(key) ?? {};
    this.#keys.set(root, keys.set(key, own));
    return own;
  }

  add(root: string, tenant: Resource): void {
    this.#running.set(root, [...(this.#running.get(root) ?? []), tenant]);
  }

  async evict(root: string): Promise<void> {
    const running = this.#running.get(root) ?? [];
    this.#running.delete(root);
    this.#keys.delete(root);
    await Promise.all(running.map((tenant) => tenant.close()));
  }

  /** Each tenant has an owner, which closes it when the tree rests. */
  async close(): Promise<void> {}
}

function tenantsOf(context: ToolContext): Promise<Tenants> {
  return context.resource(Tenants, async () => new Tenants());
}

/** As `context.resource`, with one for each folder. It must bear being closed twice. */
export async function resourceAt<T extends Resource>(
  context: ToolContext,
  root: string,
  key: object,
  open: () => Promise<T>,
): Promise<T> {
  if (!context.worktrees) return context.resource(key, open);
  return context.resource((await tenantsOf(context)).keyAt(root, key), async () => moveIn(context, root, await open()));
}

/** Has something closed when a child's work in this folder is over. */
export async function moveIn<T extends Resource>(context: ToolContext, root: string, tenant: T): Promise<T> {
  if (context.worktrees) (await tenantsOf(context)).add(root, tenant);
  return tenant;
}

export async function vacate(context: ToolContext, root: string): Promise<void> {
  await (await tenantsOf(context)).evict(root);
}
