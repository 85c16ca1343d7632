/** An explanation as a neighbourhood diagram, sentences and trees. */

/** @import { Model } from "../model.js" */
/** @import { Arrow, Evidence, Mark, Tree } from "../wire.js" */
import { ROLES } from "../stage/overlay.js";
import { same } from "../stage/vectors.js";
import { css, h } from "../ui/dom.js";
import { swatch } from "../ui/widgets.js";

/**
 * @param {Model} model
 * @param {Evidence} evidence
 */
export function evidenceParts(model, evidence) {
  const name = h("div", {}, h("h3", {}, evidence.kind), h("p", { class: "help" }, `at ${evidence.site.join(", ")}`));
  name.append(roleKey([...evidence.marks, ...evidence.arrows]));
  return [
    h("div", { class: "specimen" }, diagram(model, evidence), name),
    h("ol", { class: "numbered sentences" }, ...evidence.sentences.map((sentence) => h("li", {}, sentence))),
    evidence.trees.length > 0 && h("div", { class: "tree" }, branches(evidence.trees)),
  ];
}

/** What the colours of marks and arrows mean. @param {readonly (Mark | Arrow)[]} items */
export function roleKey(items) {
  const entries = [...new Set(items.map(({ role }) => role))].map((role) => {
    const mark = swatch(ROLES[role].colour);
    mark.classList.add("outline", role);
    return h("li", {}, mark, ROLES[role].title);
  });
  return h("ul", { class: "key" }, ...entries);
}

/**
 * The sites around the cell, layer by layer. Each can be picked, and is named for those who cannot tell its colour.
 * @param {Model} model
 * @param {Evidence} evidence
 */
function diagram(model, { site, neighbourhood, marks }) {
  const { size, edges } = model.state;
  const tiles = neighbourhood.map((kind, index) => {
    if (kind < 0) return h("span", { class: "tile beyond", title: "Beyond the edge" });
    const at = site.map((value, axis) => {
      const moved = value + (Math.floor(index / 3 ** axis) % 3) - 1;
      return edges[axis] === "torus" ? (moved + size[axis]) % size[axis] : moved;
    });
    const mark = marks.find(({ position }) => same(position, at));
    const words = [model.automaton.legend[kind].label, mark && (mark.label || ROLES[mark.role].title.toLowerCase())];
    const title = `${words.filter(Boolean).join(", ")} at ${at.join(", ")}`;
    const look = `tile ${same(at, site) ? "centre" : (mark?.role ?? "")}`;
    const tile = h("button", {
      type: "button",
      class: look,
      title,
      tabindex: -1,
      click: () => model.choose({ selected: at }),
    });
    if (kind) tile.style.setProperty("--colour", css(model.palette[kind]));
    if (mark) tile.style.setProperty("--role", css(ROLES[mark.role].colour));
    return tile;
  });
  const layers = Array.from({ length: tiles.length / 9 }, (_, layer) =>
    h(
      "figure",
      {},
      h("div", { class: "tiles" }, ...tiles.slice(9 * layer, 9 * layer + 9)),
      model.solid && h("figcaption", {}, ["z − 1", "z", "z + 1"][layer]),
    ),
  );
  return h("div", { class: "diagram", role: "group", "aria-label": "Neighbourhood" }, ...layers);
}

/**
 * @param {readonly Tree[]} trees
 * @returns {HTMLElement}
 */
function branches(trees) {
  return h(
    "ul",
    {},
    ...trees.map(({ label, children }) => h("li", {}, label, children.length > 0 && branches(children))),
  );
}
