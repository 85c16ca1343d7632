/** The brush's traits, such as the heading that it gives a cell. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { h } from "../ui/dom.js";
import { choices, field } from "../ui/widgets.js";
import { titled } from "../ui/words.js";
import { COMPASSES_FROM } from "./layer.js";

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function traitControls(model, stage) {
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
