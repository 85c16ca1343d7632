/** What floats over the stage: title, status line, legend, tools and zoom. */

/** @import { Model, Tool } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { fill, h, setText } from "../ui/dom.js";
import { figure, showFigure } from "../ui/figures.js";
import { icon } from "../ui/icons.js";
import { choices, iconButton, swatch } from "../ui/widgets.js";
import { count, titled } from "../ui/words.js";

const STEP_DIGITS = 18;

/**
 * @param {Model} model
 * @param {...HTMLElement} titles
 */
export function heading(model, ...titles) {
  const status = h("p", { class: "status" });
  model.on(["state", "frame"], () => {
    const { state, frame } = model;
    const doing = frame && frame.goal !== null ? "Seeking" : state.playing ? "Playing" : "Paused";
    const sides = state.size.map((side, axis) => (state.edges[axis] === "unbounded" ? "∞" : side));
    const size = sides.some((side) => side !== "∞") && sides.join(" × ");
    const edges = [...new Set(state.edges)].map(titled).join(" / ");
    const parts = [doing, edges, size, frame && `Step ${figure(frame.generation, STEP_DIGITS)}`].filter(Boolean);
    // A narrow heading breaks the line between parts, never inside one.
    if (status.textContent !== parts.join(" · "))
      fill(status, ...parts.flatMap((part) => [" · ", h("span", {}, part)]).slice(1));
    if (frame && frame.generation.length > STEP_DIGITS) status.title = `Step ${count(frame.generation)}`;
    else status.removeAttribute("title");
    status.classList.toggle("live", state.playing);
  });
  return h("header", { class: "heading" }, h("div", { class: "titles" }, ...titles), status);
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
    const values = [...(frame.exact ?? frame).counts, ...Object.values(frame.figures)];
    values.forEach((value, index) => showFigure(figures[index], value));
  });
  return list;
}

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {Tool[]} names
 */
export function stageTools(model, stage, names) {
  const tools = choices(
    "Tool",
    names.map((tool) => [tool, icon(tool), `${titled(tool)} tool`]),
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
  return h("div", { class: "stage-tools" }, names.length > 1 && tools.element, zoom);
}
