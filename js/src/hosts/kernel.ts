/** Whether Python can still be reached. Only Jupyter's pages say; elsewhere it is taken for granted. */

import type { AnyModel } from "@anywidget/types";

interface Message {
  header?: { msg_type: string; msg_id: string };
  parent_header?: { msg_id?: string };
  content?: { data?: { content?: { client?: string } } };
}

type Slot<News> = (sender: unknown, news: News) => void;

interface Signal<News = Message | undefined> {
  connect(slot: Slot<News>): void;
  disconnect(slot: Slot<News>): void;
}

interface Kernel {
  id: string;
  status: string;
  connectionStatus: string;
  isDisposed: boolean;
  serverSettings: { baseUrl: string };
  statusChanged: Signal;
  connectionStatusChanged: Signal;
  iopubMessage: Signal;
  anyMessage: Signal<{ msg: Message; direction: "send" | "recv" }>;
  disposed: Signal;
  reconnect(): Promise<void>;
  sendShellMessage(message: Message): unknown;
  /** Ours, shared by all the widgets on a page, whichever bundle they come from. */
  clusterwidgets?: EventTarget;
}

/** After any of these, the process that held the widget is no more. */
const ENDED = ["restarting", "autorestarting", "starting", "terminating", "dead"];
const RETRY_MS = 1000;
const PATIENCE_MS = 5000;

export const kernelOf = (model: AnyModel) =>
  (model.widget_manager as { kernel?: Kernel | null } | undefined)?.kernel;

/**
 * What was sent before the browser noticed that the connection had failed goes again, ahead of anything newer.
 * A kernel drops a message whose signature it has seen, so none acts twice.
 */
function resendLost(kernel: Kernel): void {
  let unheard: Message[] = [];
  kernel.anyMessage.connect((_, { msg, direction }) => {
    if (direction === "recv") {
      unheard.splice(0, unheard.findIndex((each) => each.header?.msg_id === msg.parent_header?.msg_id) + 1);
    } else if (msg.content?.data?.content?.client) unheard.push(msg);
  });
  let wasConnected = kernel.connectionStatus === "connected";
  kernel.connectionStatusChanged.connect(() => {
    const hasFailed = wasConnected && kernel.connectionStatus === "connecting";
    wasConnected = kernel.connectionStatus === "connected";
    if (!hasFailed || ENDED.includes(kernel.status)) return;
    const lost = unheard;
    unheard = [];
    for (const message of lost) kernel.sendShellMessage(message);
  });
}

/** Jupyter waits up to half a minute between its attempts, and soon gives up. This asks until there is an answer. */
function reconnectPromptly(kernel: Kernel, news: EventTarget): void {
  let asking = false;
  const isLost = () =>
    !kernel.isDisposed && kernel.status !== "dead" && kernel.connectionStatus !== "connected";
  kernel.connectionStatusChanged.connect(async () => {
    if (asking) return;
    asking = true;
    for (let wait = RETRY_MS; isLost(); ) {
      await new Promise((resolve) => setTimeout(resolve, wait));
      const address = `${kernel.serverSettings.baseUrl}api/kernels/${kernel.id}`;
      const options = { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) } as const;
      const answer = isLost() ? await fetch(address, options).catch(() => null) : null;
      if (answer?.status === 404) {
        news.dispatchEvent(new Event("gone"));
        break;
      }
      if (answer?.ok && isLost()) kernel.reconnect().catch(() => {});
      wait = answer ? PATIENCE_MS : RETRY_MS;
    }
    asking = false;
  });
}

/** Once for each kernel. What it returns tells when the server no longer knows the kernel. */
function tend(kernel: Kernel): EventTarget {
  if (!kernel.clusterwidgets) {
    kernel.clusterwidgets = new EventTarget();
    resendLost(kernel);
    reconnectPromptly(kernel, kernel.clusterwidgets);
  }
  return kernel.clusterwidgets;
}

/** A field's text counts once the field is left, which a reload does not wait for. */
function leaveField(): void {
  document.querySelector<HTMLElement>(".cw input:focus")?.blur();
}

/** Calls `changed` when Python goes, also if it has already, and when a lost connection comes back. */
export function watchKernel(
  model: AnyModel,
  changed: (alive: boolean, ended: boolean) => void,
  signal?: AbortSignal,
): void {
  // anywidget hides a model's own link to the kernel, but its layout has one too.
  let ended = model.get("layout")?.comm_live === false;
  const kernel = kernelOf(model);
  if (ended) changed(false, true);
  if (ended || !kernel?.statusChanged) return;
  window.addEventListener("beforeunload", leaveField);
  let told = "true false";
  const check: Slot<Message | undefined> = (_, news) => {
    // Of a kernel that the server shuts down for being idle, Voila hears nothing else.
    ended ||= news?.header?.msg_type === "shutdown_reply";
    ended ||= kernel.isDisposed || ENDED.includes(kernel.status);
    const alive = !ended && kernel.connectionStatus === "connected";
    if (told === `${alive} ${ended}`) return;
    told = `${alive} ${ended}`;
    changed(alive, ended);
  };
  const end = () => {
    ended = true;
    check(kernel, undefined);
  };
  tend(kernel).addEventListener("gone", end, { signal });
  for (const source of [
    kernel.statusChanged,
    kernel.connectionStatusChanged,
    kernel.iopubMessage,
    kernel.disposed,
  ]) {
    source.connect(check);
    signal?.addEventListener("abort", () => source.disconnect(check));
  }
}
