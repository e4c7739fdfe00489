/** The dashboard's page, on the model of `app/dashboard.py`. */

import type { AnyWidget } from "@anywidget/types";
import { checking } from "../dashboard/checking";
import styles from "../dashboard/dashboard.css";
import { opening } from "../dashboard/opening";
import type { Earlier, Offer, Send, Step } from "../dashboard/page";
import { scoring } from "../dashboard/scoring";
import { uploader } from "../dashboard/upload";
import { button } from "../draw/controls";
import { fill, h } from "../draw/dom";
import { themedRoot } from "../draw/root";
import { download } from "../figures/files";
import base from "../views/styles/base.css";
import header from "../views/styles/header.css";
import roles from "../views/styles/roles.css";
import { watchKernel } from "./kernel";
import { keepVisit } from "./visit";

const STEPS: [Step, string][] = [
  ["open", "Open"],
  ["check", "Check"],
  ["explore", "Explore and export"],
  ["score", "Score new rows"],
];
const LOST = "The connection is lost. Your work is kept unless the server has stopped. Trying again…";
const ENDED = "This visit has ended. Reload the page to start again.";

const widget: AnyWidget = {
  render({ model, el, host, signal }) {
    const root = themedRoot(el, base + header + roles + styles, signal);
    root.classList.add("cw-app");
    const send: Send = (message) => {
      ownError = null;
      model.send({ ...message, client: "dashboard" });
    };
    const upload = uploader(model);
    let sending: { stop: AbortController; progress: [string, number] } | null = null;
    let ownError: string | null = null;
    let [alive, ended, wasLost] = [true, false, false];
    const offer: Offer = model.get("_offer");

    async function take(files: File[]): Promise<void> {
      if (!files.length || !alive) return;
      ownError = files.length > 1 ? "Choose one file at a time." : null;
      if (ownError) return update();
      sending?.stop.abort();
      const mine: NonNullable<typeof sending> = { stop: new AbortController(), progress: ["", 0] };
      sending = mine;
      await upload(files[0], mine.stop.signal, (fraction) => {
        mine.progress = [`Uploading ${files[0].name}`, fraction];
        update();
      }).catch(() => {
        ownError = `${files[0].name} could not be opened. If it is a folder, choose a file in it.`;
      });
      if (sending === mine) sending = null;
      update();
    }

    function cancel(): void {
      sending?.stop.abort();
      sending = null;
      send({ type: "cancel" });
      update();
    }

    const check = checking(send);
    const open = opening(offer, send, take);
    const score = scoring(send, take);
    const panes = {
      open: open.element,
      check: check.element,
      explore: h("div", { class: "cw-exploring" }),
      score: score.element,
    };
    const steps = STEPS.map(([step, text], i) =>
      h(
        "button",
        { type: "button", onclick: () => send({ type: "go", step }) },
        h("i", {}, `${i + 1}`),
        text,
      ),
    );
    const name = h("span", { class: "cw-file" });
    const back = Object.assign(
      button("", () => send({ type: "return", to: 0 })),
      { className: "cw-back" },
    );
    // In the header, so that a short outage moves nothing under the pointer.
    const lost = h("span", { class: "cw-offline", role: "alert" });
    const [label, bar] = [h("span"), h("progress", { max: 1, "aria-label": "Progress" })];
    const progress = h("div", { class: "cw-working", role: "status" }, label, bar, button("Cancel", cancel));
    const alert = h("div", { class: "cw-error", role: "alert" });
    const main = h("main", { tabindex: -1 }, alert, ...Object.values(panes));
    root.append(
      h(
        "header",
        {},
        h("h1", {}, "clusterwidgets"),
        h("nav", { "aria-label": "Steps" }, ...steps),
        name,
        lost,
        back,
        progress,
      ),
      main,
    );

    function update(): void {
      const [page, current] = [model.get("_page"), model.get("_step")];
      const isExploring = current === "explore" || current === "score";
      const reachable = [true, page, page?.table && !page.problem, isExploring];
      STEPS.forEach(([step], i) => {
        panes[step].hidden = step !== current;
        panes[step].inert = !alive && step !== "explore";
        steps[i].ariaCurrent = step === current ? "step" : null;
        steps[i].disabled = !alive || !reachable[i];
      });
      name.textContent = isExploring ? page.name : "";
      const latest: Earlier | undefined = model.get("_earlier")[0];
      back.hidden = !latest || current !== "check" || !alive;
      back.textContent = back.title = latest ? `Back to ${latest.title}` : "";
      lost.hidden = alive || ended;
      lost.textContent = lost.hidden ? "" : LOST;
      const working = alive && (sending?.progress ?? model.get("_progress"));
      progress.hidden = !working;
      label.textContent = working ? working[0] : "";
      if (working && working[1] !== null) bar.value = working[1];
      else bar.removeAttribute("value");
      const error = ended ? ENDED : (ownError ?? model.get("_error"));
      const isNew = error && error !== alert.textContent;
      alert.hidden = !error;
      alert.textContent = error;
      if (isNew) window.scrollTo(0, 0);
    }

    let showing = new AbortController();
    async function showExplorer(): Promise<void> {
      showing.abort();
      showing = new AbortController();
      const [lifetime, reference, element] = [showing.signal, model.get("explorer"), h("div")];
      fill(panes.explore, element);
      try {
        if (reference) await (await host.getWidget(reference)).render({ el: element, signal: lifetime });
      } catch (error) {
        // The news of this explorer went down with the connection.
        if (offer.isApp && wasLost && !lifetime.aborted) location.reload();
        else if (!lifetime.aborted) throw error;
      }
    }

    function showPage(): void {
      if (model.get("_page")) check.show(model.get("_page"));
    }
    // Its file input is there only on its own step, so that the page has one to find at any other.
    const showScored = () =>
      model.get("_step") === "score" ? score.show(model.get("_scored")) : fill(score.element);
    const showEarlier = () => open.show(model.get("_earlier"));

    for (const trait of ["_page", "_step", "_error", "_progress", "_earlier"])
      model.on(`change:${trait}`, update);
    model.on("change:_page", showPage);
    model.on("change:_earlier", showEarlier);
    for (const trait of ["_scored", "_step"]) model.on(`change:${trait}`, showScored);
    model.on("msg:custom", (message: { download?: string }, buffers: DataView[]) => {
      if (message.download) download(message.download, new Blob([buffers[0] as DataView<ArrayBuffer>]));
    });
    model.on("change:explorer", showExplorer);
    model.on("change:_step", () => {
      // The button that was pressed is hidden now, and would take the keyboard's place with it.
      main.focus({ preventScroll: true });
      window.scrollTo(0, 0);
    });
    const catchUp = () => model.send({ type: "catch up", uploading: Boolean(sending) });
    const followVisit = offer.isApp ? keepVisit(model, signal) : () => {};
    const followKernel = (isAlive: boolean, hasEnded: boolean) => {
      followVisit(isAlive, wasLost && hasEnded);
      [alive, ended, wasLost] = [isAlive, hasEnded, true];
      if (alive) catchUp();
      update();
    };
    watchKernel(model, followKernel, signal);
    if (alive) catchUp();

    // Anywhere else, the browser would leave the page to show the file.
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        root.classList.toggle("cw-dropping", type === "dragover");
        if (type === "drop") take([...event.dataTransfer.files]);
      };
      window.addEventListener(type, listener, { signal });
    }
    showPage();
    showEarlier();
    showScored();
    update();
    showExplorer();
  },
};

export default widget;
