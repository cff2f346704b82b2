export function ownersFolder(store: string): string {
  return `${store}-owners`;
}

/** Every path that belongs to a store. Some exist only while it is open. */
export function storeFiles(store: string): string[] {
  return [store, `${store}-wal`, `${store}-shm`, ownersFolder(store)];
}
