import { LogOut } from "lucide-react";
import type { Identity } from "../../../src/server/identity.ts";
import { signOut } from "../api/session.ts";
import { Segments } from "../ui/controls.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { areKeysOff } from "../ui/keys.ts";
import type { Section } from "./shell.tsx";
import { theme } from "./theme.ts";

const SHORTCUTS = [
  ["j k", "Next, or previous"],
  ["a", "Approve"],
  ["e", "Edit and approve"],
  ["f", "Allow from now on"],
  ["d", "Deny, or decline"],
  ["o", "Open its run"],
  ["n", "New run"],
  ["/", "Search"],
  ["Esc", "Go back"],
];

export function Account({ me, sections, onClose }: { me: Identity; sections: Section[]; onClose: () => void }) {
  const shortcuts = [...SHORTCUTS, ...sections.map(({ key, title }) => [`g ${key}`, `Go to ${title}`])];
  return (
    <Dialog title="Settings" onClose={onClose}>
      <div className="spread">
        <p>
          Signed in as <strong>{me.principal.id}</strong>
          <br />
          <span className="muted">Roles: {me.roles.join(", ")}</span>
        </p>
        <button type="button" className="button" onClick={() => void signOut().catch(() => {})}>
          <LogOut aria-hidden />
          Sign out
        </button>
      </div>
      <div className="spread">
        <h3>Theme</h3>
        <Segments
          label="Theme"
          value={theme.use() ?? ""}
          onChange={(value) => theme.set(value || undefined)}
          options={{ "": "System", light: "Light", dark: "Dark" }}
        />
      </div>
      <section className="stack wide-only">
        <div className="spread">
          <h3>Keyboard shortcuts</h3>
          <Segments
            label="Keyboard shortcuts"
            value={areKeysOff.use() ?? ""}
            onChange={(value) => areKeysOff.set(value || undefined)}
            options={{ "": "On", off: "Off" }}
          />
        </div>
        <dl className="shortcuts">
          {shortcuts.map(([keys = "", what]) => (
            <div key={keys}>
              <dt>{what}</dt>
              <dd>
                {keys.split(" ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dd>
            </div>
          ))}
        </dl>
      </section>
    </Dialog>
  );
}
