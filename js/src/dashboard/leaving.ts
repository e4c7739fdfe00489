/** What becomes of the work when its page goes: the twin of `app/visits.py`. */

import type { AnyModel } from "@anywidget/types";
import { kernelOf } from "../hosts/kernel";

/** Tells the server once there is work to keep. The function that it returns must hear of the connection. */
export function keepVisit(model: AnyModel, signal: AbortSignal) {
  let used = false;
  const tell = () => navigator.sendBeacon(`/voila/api/used/${kernelOf(model)?.id}`);
  const use = () => {
    if (!used) tell();
    used = true;
  };
  for (const type of ["pointerdown", "click", "keydown", "change", "drop"])
    window.addEventListener(type, use, { capture: true, signal });
  return (alive: boolean, endedMeanwhile: boolean) => {
    if (alive && used) tell();
    // The server does not keep an unused visit for a page that is away, as a new one is just the same.
    if (endedMeanwhile && !used && !kernelOf(model)?.isDisposed) location.reload();
  };
}

/** Voila cuts off the kernel when a page is about to go, even if it then stays. So it is told once the page has gone. */
export function guardAgainstLeaving(wouldLoseWork: () => boolean, signal: AbortSignal): void {
  if (!document.body.dataset.voila) return;
  const ask = (event: Event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    if (wouldLoseWork()) event.preventDefault();
  };
  window.addEventListener("beforeunload", ask, { capture: true, signal });
  window.addEventListener("pagehide", () => window.dispatchEvent(new Event("beforeunload")), { signal });
  window.addEventListener("pageshow", (event) => event.persisted && location.reload(), { signal });
}
