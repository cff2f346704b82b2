import { ArrowDown } from "lucide-react";
import { type RefObject, useEffect, useState } from "react";

/** Points out that `end` is still out of view, as a run of blank lines or a fold between two arguments would not. */
export function MoreBelow({ end }: { end: RefObject<HTMLElement | null> }) {
  const [isBelow, setIsBelow] = useState(false);
  useEffect(() => {
    // The margin counts whatever has been scrolled past as seen.
    const options = { root: end.current?.closest(".scroll"), rootMargin: "10000000px 0px 0px" };
    const observer = new IntersectionObserver((entries) => setIsBelow(!entries.at(-1)?.isIntersecting), options);
    if (end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, [end]);

  function readOn(): void {
    const scroller = end.current?.closest(".scroll");
    scroller?.scrollBy({ top: 0.7 * scroller.clientHeight });
  }

  return (
    <div className="afloat">
      {isBelow && (
        <button type="button" className="button" onClick={readOn}>
          <ArrowDown aria-hidden />
          The request goes on
        </button>
      )}
    </div>
  );
}
