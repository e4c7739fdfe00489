/** The page's side of `app/visits.py`. */

import type { AnyModel } from "@anywidget/types";
import { kernelOf } from "./kernel";

/** Tells the server once there is work to keep. The function that it returns must hear of the connection. */
export function keepVisit(model: AnyModel, signal: AbortSignal) {
  let [used, isKnown] = [false, false];
  const tell = async () => {
    if (isKnown) return;
    const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" };
    const options = { method: "POST", headers, keepalive: true };
    isKnown = (await fetch(`/voila/api/used/${kernelOf(model)?.id}`, options).catch(() => null))?.ok ?? false;
  };
  const use = () => {
    used = true;
    tell();
  };
  for (const type of ["pointerdown", "click", "keydown", "change", "drop"])
    window.addEventListener(type, use, { capture: true, signal });
  return (alive: boolean, endedMeanwhile: boolean) => {
    if (alive && used) tell();
    // The server does not keep an unused visit for a page that is away, as a new one is just the same.
    if (endedMeanwhile && !used && !kernelOf(model)?.isDisposed) location.reload();
  };
}
