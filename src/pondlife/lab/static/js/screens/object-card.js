/** An object of the catalogue, as a card or as a small button. */

/** @import { Model } from "../model.js" */
/** @import { ObjectCard } from "../wire.js" */
import { download } from "../api.js";
import { h } from "../ui/dom.js";
import { complain } from "../ui/toasts.js";
import { button, iconButton } from "../ui/widgets.js";
import { several } from "../ui/words.js";
import { solidAnimation, thumbnail } from "./thumbnails.js";
import { visit } from "./world.js";

/** @param {ObjectCard} object */
function nameOf({ speed, period }) {
  return speed || (period > 1 ? `Period ${period}` : "Still life");
}

/**
 * @param {Model} model
 * @param {ObjectCard} object
 */
export function objectButton(model, object) {
  const title = `${nameOf(object)}, ${several(object.population, "cell")}, in ${object.rule}`;
  const click = () => visit(model, { type: "recall", name: object.name });
  return h(
    "button",
    { type: "button", class: "picture", title, "aria-label": title, click },
    thumbnail(solidAnimation(object.animation)),
  );
}

/**
 * @param {Model} model
 * @param {ObjectCard} object
 */
export function objectCard(model, object) {
  const { code, name, soup, speed, period, population, rule, rule_min, rule_max } = object;
  const picture = objectButton(model, object);
  picture.tabIndex = -1;
  const actions = h(
    "div",
    { class: "row" },
    button(speed ? "Fly" : "Open", () => picture.click(), { icon: "play" }),
    soup &&
      button("Soup", () => visit(model, { type: "recall", name: soup }), { look: "quiet", name: "Replay its soup" }),
    iconButton("save", "Download", () => download(`catalogue/file?${new URLSearchParams({ name })}`).catch(complain)),
  );
  const facts = [speed && `Period ${period}`, several(population, "cell")].filter(Boolean).join(" · ");
  const range = `It works in every rule from ${rule_min} to ${rule_max}.`;
  const words = [
    h("h2", {}, nameOf(object)),
    h("p", { class: "about" }, facts),
    h("p", { class: "help rule", title: range }, rule),
  ];
  return h(
    "article",
    { class: "card", "data-code": code },
    picture,
    h("div", { class: "card-body" }, ...words, actions),
  );
}
