/** Brushes, undo, and the opening. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "./stage.js" */
import { brushControls } from "../../../../viewer/static/js/parts/brushes.js";
import { h } from "../../../../viewer/static/js/ui/dom.js";
import { button, choices, field, group, iconButton, slider, textBox } from "../../../../viewer/static/js/ui/widgets.js";
import { asPercent, titled } from "../../../../viewer/static/js/ui/words.js";
import { setting } from "./setting.js";

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function drawTab(model, stage) {
  const undo = iconButton("undo", "Undo", () => model.run({ type: "undo" }));
  const redo = iconButton("redo", "Redo", () => model.run({ type: "redo" }));
  const actions = h(
    "div",
    { class: "row" },
    button("Clear", () => model.run({ type: "clear" })),
    button("Make this the opening", () => model.run({ type: "make_opening" })),
  );
  const opening = openingControls(model);
  const brush = brushControls(model, stage, [undo, redo], actions);
  return {
    element: h("div", {}, brush.element, opening.element),
    show() {
      undo.ariaDisabled = String(!model.state.can_undo);
      redo.ariaDisabled = String(!model.state.can_redo);
      brush.show();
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
