/** The viewer as an anywidget. */

/** @import { Kernel } from "./conversation.js" */
import { mount } from "../../../viewer/static/js/mount.js";
import { brushControls } from "../../../viewer/static/js/parts/brushes.js";
import { inspector } from "../../../viewer/static/js/parts/inspector.js";
import { fill, h } from "../../../viewer/static/js/ui/dom.js";
import { Conversation } from "./conversation.js";

/** @typedef {ReturnType<typeof mount>} Viewer */

const PICTURE_MS = 500; // the picture is the next output, and comes a moment later

/** @param {{ model: Kernel, el: HTMLElement }} context */
function render({ model: kernel, el }) {
  const { height, still } = kernel.get("_setup");
  const host = h("div", { class: "pondlife-widget", "data-jp-suppress-context-menu": true });
  host.style.cssText = `display: none; height: ${height}px; border-radius: 8px; overflow: hidden; isolation: isolate`;
  el.append(host);
  shareKeys(host);

  // The saved picture shows until the kernel answers, which it may never do.
  const hideStill = h("style", {}, `.${still} { display: none; }`);
  const reveal = () => ((host.style.display = "block"), el.append(hideStill));

  // A page has only some sixteen WebGL contexts, and takes the oldest back. So a view starts when it or its picture
  // comes into sight, and starts again if it has lost its own by then.
  /** @type {ReturnType<typeof open> | undefined} */
  let view;
  const start = () => {
    if (view && !view.isLost()) return;
    view?.close();
    view = open(kernel, host, reveal);
  };
  const sight = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && start());
  sight.observe(el);
  const search = setTimeout(() => {
    const pictures = document.querySelectorAll(`.${still}`);
    pictures.forEach((picture) => sight.observe(picture));
    if (!pictures.length) start();
  }, PICTURE_MS);
  host.addEventListener("pointerenter", start);
  return () => (clearTimeout(search), sight.disconnect(), view?.close(), host.remove(), hideStill.remove());
}

/**
 * @param {Kernel} kernel
 * @param {HTMLElement} host
 * @param {() => void} reveal
 */
function open(kernel, host, reveal) {
  const { automaton, styles, polls } = kernel.get("_setup");
  const waiting = h("span", { class: "help", role: "status", hidden: true }, "Waiting for the kernel…");
  /** @type {Conversation} */
  let conversation;
  const viewer = mount(host, {
    styles,
    automata: [automaton],
    offers: ["stroke", "select"],
    connect: (hear) => (conversation = new Conversation(kernel, hear, (slow) => (waiting.hidden = !slow), polls)),
  });
  const { model, stage } = viewer;
  viewer.actions.append(waiting);
  // The click that gives it the keys must not paint on the user's world.
  model.on(["automaton"], () => (reveal(), model.choose({ tool: "move" })));
  showToolPanel(viewer);
  stage.element.addEventListener("pointerdown", () => conversation.hold(model.choices.tool === "draw"));
  for (const end of ["pointerup", "pointercancel"]) stage.element.addEventListener(end, () => conversation.hold(false));
  return {
    isLost: () => stage.element.querySelector("canvas")?.getContext("webgl2")?.isContextLost(),
    close: () => (conversation.close(), viewer.destroy()),
  };
}

/** The controls of the tool in hand, if it has any. @param {Viewer} viewer */
function showToolPanel({ model, stage, aside }) {
  /** @type {Record<string, { element: HTMLElement, show: () => void } | undefined>} */
  let panels = {};
  const show = () => {
    const panel = panels[model.choices.tool];
    if (aside.firstChild !== (panel?.element ?? null)) fill(aside, panel?.element);
    panel?.show();
    if (model.inspection.phase && panel !== panels.inspect) model.link.send({ type: "walk", phase: null });
  };
  model.on(["automaton", "legend"], () => {
    panels = { draw: brushControls(model, stage), inspect: inspector(model, stage) };
    show();
  });
  model.on(["choices", "state", "inspection"], show);
}

/** JupyterLab's keys are off inside a view, but for those that run a cell or save. @param {HTMLElement} host */
function shareKeys(host) {
  const suppress = (/** @type {boolean} */ on) => host.toggleAttribute("data-lm-suppress-shortcuts", on);
  const pass = (/** @type {KeyboardEvent} */ event) => {
    const control = event.ctrlKey || event.metaKey;
    const theirs = event.key === "Enter" ? control || event.shiftKey || event.altKey : control && event.key === "s";
    if (!theirs || !event.isTrusted) return;
    event.stopPropagation();
    suppress(false);
    if (!host.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
    suppress(true);
  };
  suppress(true);
  host.addEventListener("keydown", pass, { capture: true });
}

export default { render };
