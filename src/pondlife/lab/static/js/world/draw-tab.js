/** Brushes, undo, and the opening. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { h } from "../ui/dom.js";
import { button, choices, complaint, field, group, iconButton, slider, swatch, textBox } from "../ui/widgets.js";
import { titled } from "../ui/words.js";
import { sliceControls } from "./slice.js";

const SIDES = [1, 3, 9, 27];

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function drawTab(model, stage) {
  const { brushes, legend } = model.automaton;
  const kinds = choices(
    "Brush",
    brushes.map(({ name, label, kind, states }) => {
      const mark = swatch(legend[kind].colour);
      mark.classList.toggle("hollow", !kind);
      mark.classList.toggle("speckled", states.length > 1);
      return [name, [mark, label]];
    }),
    (brush) => model.choose({ brush, tool: "draw" }),
    "brushes",
  );
  const sides = choices(
    "Brush size",
    [0, ...SIDES].map((side) => [side, String(side || "Off")]),
    (side) => model.choose(side ? { side, tool: "draw" } : { tool: "move" }),
  );
  const undo = iconButton("undo", "Undo", () => model.run({ type: "undo" }));
  const redo = iconButton("redo", "Redo", () => model.run({ type: "redo" }));
  const actions = h(
    "div",
    { class: "row" },
    button("Clear", () => model.run({ type: "clear" })),
    button("Make this the opening", () => model.run({ type: "make_opening" })),
  );
  const slice = model.solid ? sliceControls(model, stage, false) : null;
  const opening = openingControls(model);
  const brush = group("Brush", [undo, redo], kinds.element, field("Size", { beside: sides.element }), actions);
  return {
    element: h("div", {}, brush, slice?.element, opening.element),
    show() {
      kinds.show(model.choices.brush);
      sides.show(model.choices.tool === "draw" ? model.choices.side : 0);
      undo.ariaDisabled = String(!model.state.can_undo);
      redo.ariaDisabled = String(!model.state.can_redo);
      slice?.show();
      opening.show();
    },
  };
}

/** @param {Model} model */
function openingControls(model) {
  const { layouts } = model.automaton;
  const refusal = complaint();
  const update = (/** @type {Record<string, string>} */ keywords) => refusal.watch(model.update(keywords));
  const layout = choices(
    "Layout",
    layouts.map((name) => [name, titled(name)]),
    (name) => update({ layout: name }),
  );
  const density = textBox((text) => update({ density: /%|^\s*0?\./.test(text) ? text : `${text}%` }), {
    class: "figure",
  });
  const range = slider("Density slider", {
    slide: (percent) => density.show(`${percent}%`),
    settle: (percent) => update({ density: `${percent}%` }),
  });
  const extent = textBox((soup_size) => update({ soup_size }), { class: "wide" });
  const seed = textBox((soup_seed) => update({ soup_seed }), { class: "wide", inputmode: "numeric" });
  const scopes = model.state.scopes;
  const dice = iconButton("dice", "New random opening", () =>
    model.run({ type: "randomise", scope: scopes[scopes.length - 1] }),
  );
  return {
    element: group(
      "Opening",
      [dice],
      h("p", { class: "help" }, "The cells at step 0. Reset rebuilds them exactly, and a share link holds them."),
      layouts.length > 1 && field("Layout", { beside: layout.element }),
      field("Soup density", { beside: density.element, below: [range.element] }),
      field("Soup size", { beside: extent.element }),
      field("Soup seed", { beside: seed.element }),
      refusal.element,
    ),
    show() {
      const { opening, size } = model.state;
      layout.show(opening.layout);
      density.show(`${+(100 * opening.density).toFixed(2)}%`);
      range.show(100 * opening.density, 0, 100);
      extent.show((opening.soup_size ?? size).join(" × "));
      seed.show(opening.seed);
    },
  };
}
