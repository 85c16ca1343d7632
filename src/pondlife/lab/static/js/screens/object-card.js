/** An object of the catalogue, as a card or as a small button. */

/** @import { Model } from "../model.js" */
/** @import { ObjectCard } from "../wire.js" */
import { download } from "../api.js";
import { go } from "../router.js";
import { h } from "../../../../viewer/static/js/ui/dom.js";
import { complain } from "../ui/toasts.js";
import { button, iconButton } from "../../../../viewer/static/js/ui/widgets.js";
import { count, several, titled } from "../../../../viewer/static/js/ui/words.js";
import { cellAnimation, thumbnail } from "./thumbnails.js";
import { visit } from "./world.js";

/**
 * @param {Model} model
 * @param {ObjectCard} object
 */
export function objectButton(model, object) {
  const title = `${object.heading}, ${several(object.population, "cell")}, in ${object.laws}`;
  const click = () => visit(model, { type: "recall", name: object.name });
  return h(
    "button",
    { type: "button", class: "picture", title, "aria-label": title, click },
    thumbnail(cellAnimation(object.animation)),
  );
}

/**
 * @param {Model} model
 * @param {ObjectCard} object
 * @param {{ measure: (rule: string) => unknown, family: (code: string) => unknown }} show
 */
export function objectCard(model, object, show) {
  const { code, name, soup, heading, size, output, laws, rule, rule_min, rule_max, published, credit, variants } =
    object;
  const picture = objectButton(model, object);
  picture.tabIndex = -1;
  const actions = h(
    "div",
    { class: "row" },
    button(object.animation.displacement.some(Boolean) ? "Fly" : "Open", () => picture.click(), { icon: "play" }),
    soup &&
      button("Soup", () => visit(model, { type: "recall", name: soup }), { look: "quiet", name: "Replay its soup" }),
    iconButton(
      "stamp",
      "Stamp it into the open world",
      async () => (await model.run({ type: "stamp", name })) && go("world"),
    ),
    iconButton("save", "Download", () => download(`catalogue/file?${new URLSearchParams({ name })}`).catch(complain)),
  );
  const title = rule_min && `It works in every rule from ${rule_min} to ${rule_max}.`;
  const words = [
    h("h2", {}, heading),
    h("p", { class: "about" }, size),
    output && h("p", { class: "about" }, titled(output)),
    h("p", { class: "help rule", title }, rule ? link(laws, () => show.measure(rule)) : laws),
    variants > 1 &&
      h(
        "p",
        { class: "help" },
        link(`A family of ${count(variants)}`, () => show.family(code)),
      ),
  ];
  const badge = published
    ? h("span", { class: "badge", title: credit }, published)
    : object.new && h("span", { class: "badge new", title: "Neither published nor in the atlas" }, "New");
  return h(
    "article",
    { class: "card", "data-code": code },
    picture,
    badge,
    h("div", { class: "card-body" }, ...words, actions),
  );
}

/**
 * @param {string} text
 * @param {() => unknown} click
 */
function link(text, click) {
  return h("button", { type: "button", class: "text-link", click }, text);
}
