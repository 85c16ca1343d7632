/** An object of the catalogue, as a card or as a small button. */

/** @import { Model } from "../model.js" */
/** @import { Specimen } from "../wire.js" */
import { download } from "../api.js";
import { h } from "../ui/dom.js";
import { complain } from "../ui/toasts.js";
import { button, iconButton } from "../ui/widgets.js";
import { several } from "../ui/words.js";
import { solidFilm, thumbnail } from "./reel.js";
import { visit } from "./world.js";

/** @param {Specimen} specimen */
function nameOf({ speed, period }) {
  return speed || (period > 1 ? `Period ${period}` : "Still life");
}

/**
 * @param {Model} model
 * @param {Specimen} specimen
 */
export function specimenButton(model, specimen) {
  const title = `${nameOf(specimen)}, ${several(specimen.population, "cell")}, in ${specimen.rule}`;
  const click = () => visit(model, { type: "recall", name: specimen.code });
  return h(
    "button",
    { type: "button", class: "picture", title, "aria-label": title, click },
    thumbnail(solidFilm(specimen.reel)),
  );
}

/**
 * @param {Model} model
 * @param {Specimen} specimen
 */
export function specimenCard(model, specimen) {
  const { code, soup, speed, period, population, rule, rule_min, rule_max } = specimen;
  const picture = specimenButton(model, specimen);
  picture.tabIndex = -1;
  const actions = h(
    "div",
    { class: "row" },
    button(speed ? "Fly" : "Open", () => picture.click(), { icon: "play" }),
    button("Soup", () => visit(model, { type: "recall", name: soup }), { look: "quiet", name: "Replay its soup" }),
    iconButton("save", "Download", () => download(`catalogue/file?${new URLSearchParams({ code })}`).catch(complain)),
  );
  const facts = [speed && `Period ${period}`, several(population, "cell")].filter(Boolean).join(" · ");
  const range = `It works in every rule from ${rule_min} to ${rule_max}.`;
  const words = [
    h("h2", {}, nameOf(specimen)),
    h("p", { class: "about" }, facts),
    h("p", { class: "help rule", title: range }, rule),
  ];
  return h("article", { class: "card" }, picture, h("div", { class: "card-body" }, ...words, actions));
}
