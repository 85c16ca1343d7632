/** The slicing plane's controls, which the Draw and Inspect tabs share. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { SolidView } from "../stage/solid/view.js";
import { h } from "../ui/dom.js";
import { choices, complaint, field, group, slider, textBox, toggle } from "../ui/widgets.js";

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {boolean} optional whether it can be switched off here
 */
export function sliceControls(model, stage, optional) {
  const on = toggle((slicing) => model.choose({ slicing }));
  /** @type {[0 | 1 | 2, string][]} */
  const axes = [
    [0, "x"],
    [1, "y"],
    [2, "z"],
  ];
  const axis = choices("Axis", axes, (normal) => model.choose({ normal, level: stage.view?.centreSite[normal] ?? 0 }));
  const range = slider("Layer slider", { slide: (level) => model.choose({ level }) });
  const refusal = complaint();
  const typeLevel = (/** @type {string} */ text) => {
    const level = Number(text.replace("−", "-").trim() || NaN);
    const { normal } = model.choices;
    if (!Number.isSafeInteger(level)) refusal.say("A layer is a whole number.");
    else if (stage.holds([0, 0, 0].with(normal, level))) model.choose({ level });
    else refusal.say(`This world’s layers run from 0 to ${model.state.size[normal] - 1}.`);
  };
  const box = textBox(typeLevel, { class: "figure" });
  const details = h(
    "div",
    { class: "stack" },
    field("Across the axis", { beside: axis.element }),
    field("Layer", {
      beside: box.element,
      below: [refusal.element, range.element],
      help: "Page Up and Page Down move it too.",
    }),
  );
  const help = "Cuts the world open, so that you can pick a site inside it, empty or not.";
  return {
    element: group("Slicing plane", [], optional && field("Slice", { beside: on.element, help }), details),
    show() {
      const { slicing, normal, level } = model.choices;
      const [low, high] = stage.view instanceof SolidView ? stage.view.levels : [0, 0];
      on.show(slicing);
      axis.show(normal);
      box.show(String(level));
      range.show(level, low, high);
      details.hidden = optional && !slicing;
    },
  };
}
