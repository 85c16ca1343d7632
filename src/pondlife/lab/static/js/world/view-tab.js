/** How the world is shown, and its size and edges. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { h } from "../ui/dom.js";
import { choices, complaint, field, group, textBox, toggle } from "../ui/widgets.js";
import { titled } from "../ui/words.js";

const ZOOMS = [1, 2, 4, 8, 16];

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function viewTab(model, stage) {
  const { offered_sides, topologies } = model.automaton;
  const colour = toggle((on) => model.choose({ colour: on }));
  const glow = toggle((on) => model.choose({ glow: on }));
  const follow = toggle((on) => followSelected(model, stage, on));
  /** @type {["position" | "age", string][]} */
  const tints = [
    ["position", "Position"],
    ["age", "Age"],
  ];
  const tint = choices("Colour by", tints, (chosen) => model.choose({ tint: chosen, colour: true }));
  const zoom = choices(
    "Zoom",
    [0, ...ZOOMS].map((scale) => [scale, scale ? `${scale}×` : "Fit"]),
    (scale) => stage.steer((view) => (scale ? view.zoom(scale / view.scale) : view.fit())),
  );
  const looks = model.solid
    ? [
        field("Colour by", { beside: tint.element, help: "By age, new cells are gold and old ones violet." }),
        field("Follow", {
          beside: follow.element,
          help: "Keeps the camera on the selected object, or the one in the middle.",
        }),
      ]
    : [field("Glow", { beside: glow.element }), field("Zoom", { below: [zoom.element] })];

  const refusal = complaint();
  const resize = (/** @type {string | number} */ size) => refusal.watch(model.update({ size }));
  const sides = choices(
    "Sizes at hand",
    offered_sides.map((side) => [side, String(side)]),
    resize,
  );
  const size = textBox(resize, { class: "wide" });
  const edges = choices(
    "Topology",
    topologies.map((name) => [name, titled(name)]),
    (topology) => refusal.watch(model.update({ topology })),
  );
  const world = group(
    "World",
    [],
    field("Size", { beside: size.element, below: [sides.element], help: "A new size starts again from the opening." }),
    field("Topology", { below: [edges.element], help: "A torus joins opposite edges. Changing it keeps the cells." }),
    refusal.element,
  );
  const look = group(
    "Look",
    [],
    field("Colour", { beside: colour.element, help: "Off shows only which sites are occupied." }),
    ...looks,
  );

  return {
    element: h("div", {}, look, world),
    show() {
      const { choices: chosen, state } = model;
      colour.show(chosen.colour);
      glow.show(chosen.glow);
      follow.show(chosen.follow);
      tint.show(chosen.tint);
      size.show(state.size.join(" × "));
      sides.show(new Set(state.size).size === 1 ? state.size[0] : undefined);
      edges.show(new Set(state.edges).size === 1 ? state.edges[0] : undefined);
    },
  };
}

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {boolean} follow
 */
export function followSelected(model, stage, follow) {
  const { selected } = model.choices;
  if (follow && selected) stage.view?.approach(selected);
  model.choose(follow ? { follow, selected: null } : { follow });
}
