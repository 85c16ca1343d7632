/** What floats over the stage: title, status line, legend, tools, zoom, and the notice while waiting. */

/** @import { Model, Tool } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { fill, h, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { withdrawComplaint } from "../ui/toasts.js";
import { choices, iconButton, swatch } from "../ui/widgets.js";
import { count, titled } from "../ui/words.js";

/** @param {Model} model */
export function heading(model) {
  const title = h("h1", {}, "Pondlife");
  const status = h("p", { class: "status" });
  const presets = h("select", { class: "presets", "aria-label": "Preset", hidden: true, change: () => open() });
  // Picked with a pointer, the menu lets go of the keys, so that Space plays and the arrows select.
  let pointing = false;
  presets.addEventListener("pointerdown", () => (pointing = true));
  presets.addEventListener("blur", () => (pointing = false));
  const open = async () => {
    if (pointing) presets.blur();
    await model.run({ type: "create", automaton: model.automaton.name, preset: presets.value });
    shown = "";
    showPresets();
  };
  let shown = "";
  const showPresets = () => {
    const { automaton, state } = model;
    if (shown === `${automaton.name} ${state.title}`) return;
    shown = `${automaton.name} ${state.title}`;
    const present = automaton.presets.find((preset) => preset.title === state.title);
    const own = !present && h("option", { value: "", disabled: true }, state.title.slice(0, 60) || "Your own opening");
    fill(presets, own, ...automaton.presets.map((preset) => h("option", { value: preset.name }, preset.title)));
    Object.assign(presets, { value: present?.name ?? "", hidden: false });
    setText(title, automaton.title);
  };
  model.on(["state"], showPresets);
  model.on(["state", "frame"], () => {
    const { state, frame } = model;
    const doing = frame && frame.goal !== null ? "Seeking" : state.playing ? "Playing" : "Paused";
    const sides = state.size.map((side, axis) => (state.edges[axis] === "unbounded" ? "∞" : side));
    const size = sides.some((side) => side !== "∞") && sides.join(" × ");
    const edges = [...new Set(state.edges)].map(titled).join(" / ");
    const parts = [doing, edges, size, frame && `Step ${count(frame.generation)}`].filter(Boolean);
    // A narrow heading breaks the line between parts, never inside one.
    if (status.textContent !== parts.join(" · "))
      fill(status, ...parts.flatMap((part) => [" · ", h("span", {}, part)]).slice(1));
    status.classList.toggle("live", state.playing);
  });
  return h("header", { class: "heading" }, h("div", { class: "titles" }, title, presets), status);
}

/** @param {Model} model */
export function legend(model) {
  const list = h("ul", { class: "legend", "aria-label": "Legend" });
  /** @type {HTMLElement[]} */
  let figures = [];
  let shown = "";
  model.on(["frame", "choices"], () => {
    const { frame, state, tallyColours } = model;
    if (!frame || frame.counts.length !== state.tallies.length) return;
    const labels = [...state.tallies.map(({ label }) => label), ...Object.keys(frame.figures).map(titled)];
    if (shown !== `${labels} ${tallyColours}`) {
      shown = `${labels} ${tallyColours}`;
      figures = labels.map(() => h("b"));
      const mark = (/** @type {number} */ index) =>
        tallyColours[index] ? swatch(...tallyColours[index]) : h("span", { class: "swatch hollow" });
      fill(list, ...labels.map((label, index) => h("li", {}, mark(index), h("span", {}, label), figures[index])));
    }
    [...frame.counts, ...Object.values(frame.figures)].forEach((value, index) => setText(figures[index], count(value)));
  });
  return list;
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function stageTools(model, stage) {
  /** @type {[Tool, string][]} */
  const names = [
    ["move", "Move tool"],
    ["draw", "Draw tool"],
    ["select", "Select tool"],
    ["inspect", "Inspect tool"],
  ];
  const tools = choices(
    "Tool",
    names.map(([tool, name]) => [tool, icon(tool), name]),
    (tool) => model.pickUp(tool),
    "cluster",
  );
  const follow = iconButton("follow", "Follow the pattern", () => stage.follow(!model.choices.follow));
  model.on(["choices"], () => (tools.show(model.choices.tool), (follow.ariaPressed = String(model.choices.follow))));
  const level = h("span", { class: "zoom-level" });
  stage.watchers.push(() => setText(level, stage.view?.zoomLabel ?? ""));
  const zoom = h(
    "div",
    { class: "cluster zoom", role: "group", "aria-label": "Camera" },
    iconButton("plus", "Zoom in", () => stage.steer((view) => view.zoom(2))),
    level,
    iconButton("minus", "Zoom out", () => stage.steer((view) => view.zoom(0.5))),
    iconButton("fit", "Fit to window", () => stage.steer((view) => view.fit())),
    follow,
  );
  return h("div", { class: "stage-tools" }, tools.element, zoom);
}

/** @param {Model} model */
export function waiting(model) {
  const [title, detail] = [h("strong"), h("span")];
  const element = h("div", { class: "waiting", role: "status" }, h("i", { class: "pulse" }), h("p", {}, title, detail));
  let wasOffline = false;
  const show = () => {
    const words = !model.online
      ? ["Reconnecting…", "Your world is kept. If the lab has stopped, start it again."]
      : model.compiling
        ? ["Compiling for this machine…", "This takes a few seconds, and only the first time."]
        : model.state
          ? null
          : ["Opening…", ""];
    if (model.online && wasOffline) withdrawComplaint(); // that the lab was not answering
    wasOffline = !model.online;
    element.hidden = !words;
    setText(title, words?.[0] ?? "");
    setText(detail, words?.[1] ?? "");
  };
  model.on(["status"], show);
  show();
  return element;
}
