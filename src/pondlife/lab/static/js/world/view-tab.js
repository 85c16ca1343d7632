/** How the world is shown, and its size and edges. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "./stage.js" */
import { h } from "../../../../viewer/static/js/ui/dom.js";
import { choices, field, group, textBox, toggle } from "../../../../viewer/static/js/ui/widgets.js";
import { titled } from "../../../../viewer/static/js/ui/words.js";
import { chartMenu } from "../../../../viewer/static/js/parts/chart.js";
import { setting } from "./setting.js";

const ZOOMS = [1, 2, 4, 8, 16];
const TOPOLOGIES_IN_A_ROW = 3;

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function viewTab(model, stage) {
  const { offered_sides, topologies } = model.automaton;
  const colour = toggle((on) => model.choose({ colour: on }));
  const glow = toggle((on) => model.choose({ glow: on }));
  const compasses = toggle((on) => model.choose({ compasses: on }));
  const charted = chartMenu(model, "Chart");
  const follow = toggle((on) => stage.follow(on));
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
    ? [field("Colour by", { beside: tint.element, help: "By age, new cells are gold and old ones violet." })]
    : [field("Glow", { beside: glow.element }), field("Zoom", { below: [zoom.element] })];
  const following = field("Follow", {
    beside: follow.element,
    help: "Keeps the camera on the selected object, or else on the pattern. Drawing or panning lets go.",
  });

  const [resize, rejoin] = ["size", "topology"].map((keyword) => setting(model, keyword));
  const sides = choices(
    "Sizes at hand",
    offered_sides.map((side) => [side, String(side)]),
    resize.pick,
  );
  const size = textBox(resize.type, { class: "wide" });
  const edges = [topologies.slice(0, TOPOLOGIES_IN_A_ROW), topologies.slice(TOPOLOGIES_IN_A_ROW)]
    .filter((names) => names.length)
    .map((names, row) =>
      choices(
        row ? "Twisted topologies" : "Topology",
        names.map((name) => [name, titled(name)]),
        rejoin.pick,
      ),
    );
  const world = group(
    "World",
    [],
    field("Size", {
      beside: size.element,
      below: [resize.complaint, sides.element],
      help: "A new size starts again from the opening.",
    }),
    field("Topology", {
      below: [...edges.map(({ element }) => element), rejoin.complaint],
      help: "A torus joins opposite edges. Changing it keeps the cells.",
    }),
  );
  const look = group(
    "Look",
    [],
    field("Colour", { beside: colour.element, help: "Off shows only which sites are occupied." }),
    ...looks,
    model.automaton.traits.length > 0 &&
      field("Compasses", {
        beside: compasses.element,
        help: "From close up, an arrow shows where each cell heads, and any dot the side that it turns to.",
      }),
    following,
    model.automaton.events.length > 0 && field("Chart", { beside: charted.element }),
  );

  return {
    element: h("div", {}, look, world),
    show() {
      const { choices: chosen, state } = model;
      colour.show(chosen.colour);
      glow.show(chosen.glow);
      compasses.show(chosen.compasses);
      charted.show();
      follow.show(chosen.follow);
      tint.show(chosen.tint);
      looks[0].hidden = model.solid && state.legend.length > 2; // cells then have their states' colours
      size.show(state.size.join(" × "));
      sides.show(new Set(state.size).size === 1 ? state.size[0] : undefined);
      for (const row of edges) row.show(new Set(state.edges).size === 1 ? state.edges[0] : undefined);
    },
  };
}
