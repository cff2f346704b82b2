import { useEffect, useMemo, useState } from "react";

/** A second tap or key press that was meant for the last request must not decide the one that took its place. */
const ARMING_MS = 700;

/** It starts again with each `step`, since each puts other buttons under the finger. */
export function useIsArmed(step: string | boolean | undefined): boolean {
  const shown = useMemo(() => ({ step }), [step]);
  const [armed, setArmed] = useState<typeof shown>();
  useEffect(() => {
    const timer = setTimeout(() => setArmed(shown), ARMING_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return armed === shown;
}
