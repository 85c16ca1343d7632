/** Brushes, undo, and the opening. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { traitControls } from "../markings/traits.js";
import { h } from "../ui/dom.js";
import { button, choices, field, group, iconButton, slider, swatch, textBox } from "../ui/widgets.js";
import { asPercent, titled } from "../ui/words.js";
import { setting } from "./setting.js";
import { sliceControls } from "./slice.js";

const MOST_LABELLED = 10; // more brushes than this are swatches, numbered by state
const SIDES = [1, 3, 9, 27];

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function drawTab(model, stage) {
  const { brushes, legend } = model.automaton;
  const kinds = choices(
    "Brush",
    brushes.map(({ name, label, kind, states }, index) => {
      const mark = swatch(legend[kind].colour);
      mark.classList.toggle("hollow", !kind);
      mark.classList.toggle("speckled", states.length > 1);
      const plain = index > 0 && kind > 0 && states.length === 1;
      return plain && brushes.length > MOST_LABELLED
        ? [name, [mark, h("small", {}, String(kind))], label]
        : [name, [mark, label]];
    }),
    (brush) => model.choose({ brush, tool: "draw" }),
    brushes.length > MOST_LABELLED ? "brushes many" : "brushes",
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
  const traits = traitControls(model, stage);
  const size = field("Size", { beside: sides.element });
  const brush = group("Brush", [undo, redo], kinds.element, size, ...traits.elements, actions);
  return {
    element: h("div", {}, brush, slice?.element, opening.element),
    show() {
      kinds.show(model.choices.brush);
      sides.show(model.choices.tool === "draw" ? model.choices.side : 0);
      undo.ariaDisabled = String(!model.state.can_undo);
      redo.ariaDisabled = String(!model.state.can_redo);
      traits.show();
      slice?.show();
      opening.show();
    },
  };
}

/** @param {Model} model */
function openingControls(model) {
  const { layouts } = model.automaton;
  const [layoutSetting, densitySetting, extentSetting, seedSetting] = [
    "layout",
    "density",
    "soup_size",
    "soup_seed",
  ].map((keyword) => setting(model, keyword));
  const layout = choices(
    "Layout",
    layouts.map((name) => [name, titled(name)]),
    layoutSetting.pick,
  );
  const density = textBox((text) => densitySetting.type(asPercent(text)), {
    class: "figure percent",
    inputmode: "decimal",
    placeholder: "%",
  });
  const range = slider("Density slider", {
    slide: (percent) => density.show(`${percent}%`),
    settle: (percent) => densitySetting.pick(`${percent}%`),
  });
  const extent = textBox(extentSetting.type, { class: "wide" });
  const seed = textBox(seedSetting.type, { class: "wide", inputmode: "numeric" });
  const scopes = model.state.scopes;
  const dice = iconButton("dice", "New random opening", () =>
    model.run({ type: "randomise", scope: scopes[scopes.length - 1] }),
  );
  return {
    element: group(
      "Opening",
      [dice],
      h("p", { class: "help" }, "The cells at step 0. Reset rebuilds them exactly, and a share link holds them."),
      layouts.length > 1 && field("Layout", { beside: layout.element, below: [layoutSetting.complaint] }),
      field("Soup density", {
        beside: density.element,
        below: [densitySetting.complaint, range.element],
        help: "In percent, from 0 to 100.",
      }),
      field("Soup size", { beside: extent.element, below: [extentSetting.complaint] }),
      field("Soup seed", { beside: seed.element, below: [seedSetting.complaint] }),
    ),
    show() {
      const { opening, size } = model.state;
      layout.show(opening.layout);
      density.show(`${+(100 * opening.density).toPrecision(6)}%`);
      range.show(100 * opening.density, 0, 100);
      extent.show((opening.soup_size ?? size).join(" × "));
      seed.show(opening.seed);
    },
  };
}
