import { useState } from "react";
import { type Image, IMAGE_TYPES } from "../../../src/core/model.ts";
import type { Screenshot } from "../../../src/server/client.ts";

/** An image from the journal, with the place that a call would act on marked. Pressing it shows it at full size. */
export function Picture({ image, label }: { image: Image & Pick<Screenshot, "target">; label: string }) {
  const [size, setSize] = useState<{ width: number; height: number }>();
  const [isFull, setIsFull] = useState(false);
  const { mediaType, data, target } = image;
  if (!IMAGE_TYPES.includes(mediaType)) return null;
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  return (
    <div className={isFull ? "picture full" : "picture"}>
      <button type="button" aria-pressed={isFull} title="Change the size" onClick={() => setIsFull(!isFull)}>
        <img
          src={`data:${mediaType};base64,${data}`}
          alt={target ? `${label}, with the target marked` : label}
          onLoad={({ currentTarget: img }) => setSize({ width: img.naturalWidth, height: img.naturalHeight })}
        />
        {target && size && (
          <span
            className="target"
            style={{
              left: share(target.x, size.width),
              top: share(target.y, size.height),
              width: share(target.width, size.width),
              height: share(target.height, size.height),
            }}
          />
        )}
      </button>
    </div>
  );
}
