/** What an agent's commands and file tools may touch. All paths are absolute and real. */
export interface Boundary {
  /** The workspace, which is writable but for what follows. */
  root: string;
  /** Neither readable nor writable: the store and its folder, and whatever else holds credentials. */
  hidden: readonly string[];
  /** Readable only: the config, and whatever else sets the agent's own limits. */
  readOnly: readonly string[];
}
