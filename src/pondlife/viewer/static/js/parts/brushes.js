/** What the brush paints: the kind of cell, its size, and traits such as a heading. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { h } from "../ui/dom.js";
import { choices, field, group, swatch } from "../ui/widgets.js";
import { titled } from "../ui/words.js";
import { COMPASSES_FROM } from "./markings.js";
import { sliceControls } from "./slice.js";

const MOST_LABELLED = 10; // more brushes than this are swatches, numbered by state
const SIDES = [1, 3, 9, 27];

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {HTMLElement[]} [actions] beside the heading
 * @param {...HTMLElement} more below the controls
 */
export function brushControls(model, stage, actions = [], ...more) {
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
  const slice = model.solid ? sliceControls(model, stage, false) : null;
  const traits = traitControls(model, stage);
  const size = field("Size", { beside: sides.element });
  const brush = group("Brush", actions, kinds.element, size, ...traits.elements, ...more);
  return {
    element: h("div", { class: "groups" }, brush, slice?.element),
    show() {
      kinds.show(model.choices.brush);
      sides.show(model.choices.tool === "draw" ? model.choices.side : 0);
      traits.show();
      slice?.show();
    },
  };
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
function traitControls(model, stage) {
  const { traits, brushes } = model.automaton;
  /** Choosing one takes up the first brush, and comes close enough to see what it paints. */
  const choose = (/** @type {string} */ trait, /** @type {string} */ option) => {
    const chosen = Object.entries({ ...model.choices.traits, [trait]: option }).filter(([, value]) => value);
    model.choose({ traits: Object.fromEntries(chosen), brush: brushes[0].name, tool: "draw" });
    if (option) stage.steer((view) => view.scale < COMPASSES_FROM && view.zoom((2 * COMPASSES_FROM) / view.scale));
  };
  const controls = traits.map(({ name, label, options }) =>
    choices(
      label,
      [{ name: "", sign: "Any" }, ...options].map((it) => [it.name, it.sign, titled(it.name) || `Any ${name}`]),
      (option) => choose(name, option),
      "segments traits",
    ),
  );
  const help = traits.length > 0 && h("p", { class: "help" }, "A cell that the brush turns keeps all that it holds.");
  return {
    elements: [...controls.map(({ element }, index) => field(traits[index].label, { below: [element] })), help],
    show: () => controls.forEach(({ show }, index) => show(model.choices.traits[traits[index].name] ?? "")),
  };
}
