/** The Collection screen: a card for each automaton, the gliders found so far, and the user's own worlds. */

/** @import { Model } from "../model.js" */
/** @import { AutomatonInfo, CellAnimation, FlatAnimation } from "../wire.js" */
import { json } from "../api.js";
import { go } from "../router.js";
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { button } from "../../../../viewer/static/js/ui/widgets.js";
import { reason, several } from "../../../../viewer/static/js/ui/words.js";
import { recentFinds } from "./recent.js";
import { storedWorlds } from "./stored-worlds.js";
import { cellAnimation, flatAnimation, thumbnail } from "./thumbnails.js";
import { visit } from "./world.js";

/** @param {Model} model */
export function collectionScreen(model) {
  const cards = model.declarations.automata.map((automaton) => card(model, automaton));
  const gliders = gliderCard(model);
  const own = storedWorlds(model);
  const element = h(
    "div",
    { class: "page" },
    h(
      "header",
      {},
      h("h1", {}, "Small rules, living worlds"),
      h("p", { class: "about" }, "Pick one, draw in it, and ask any cell why it did that."),
    ),
    h("div", { class: "cards" }, ...cards.map((each) => each.element), gliders.element),
    own.element,
  );
  return {
    element,
    async enter() {
      gliders.load();
      own.load();
      // One at a time: on a first start each has to compile, and a world that the user opens should not queue behind all.
      // oxlint-disable-next-line no-await-in-loop
      for (const each of cards) if (!element.hidden) await each.load();
    },
  };
}

/**
 * @param {Model} model
 * @param {AutomatonInfo} automaton
 */
function card(model, { name, title, summary, presets, legend }) {
  const open = (/** @type {string | null} */ preset) => visit(model, { type: "create", automaton: name, preset });
  const waiting = h("span", { class: "help" }, h("i", { class: "pulse" }), "Preparing…");
  const picture = h(
    "button",
    { type: "button", class: "picture", "aria-label": `Open ${title}`, click: () => open(null) },
    waiting,
  );
  const chips = presets.map((preset) =>
    h("button", { type: "button", class: "chip", title: preset.summary, click: () => open(preset.name) }, preset.title),
  );
  const words = h(
    "div",
    { class: "card-body" },
    h("h2", {}, title),
    h("p", { class: "about" }, summary),
    h("div", { class: "chips" }, ...chips),
  );
  return {
    element: h("article", { class: "card", "aria-label": title }, picture, words),
    async load() {
      if (!waiting.isConnected) return;
      try {
        /** @type {FlatAnimation | CellAnimation} */
        const animation = await json(`animations/${name}`);
        fill(picture, thumbnail("size" in animation ? flatAnimation(animation, legend) : cellAnimation(animation)));
      } catch (error) {
        fill(waiting, reason(error));
      }
    },
  };
}

/** @param {Model} model */
function gliderCard(model) {
  const recent = recentFinds(model, 6);
  const summary = h("p", { class: "about" });
  const browse = button("Catalogue", () => go("catalogue"), { icon: "catalogue" });
  const actions = h(
    "div",
    { class: "row" },
    button("Search for gliders", () => go("search"), { icon: "search" }),
    browse,
  );
  const words = h("div", { class: "card-body" }, h("h2", {}, "Your gliders"), summary, actions);
  const show = (/** @type {number} */ total) => {
    setText(
      summary,
      total
        ? `${several(total, "glider")} found so far. Pick one to fly it.`
        : "None yet. Pondlife can hunt for 3D gliders by itself.",
    );
  };
  return {
    element: h("article", { class: "card finds", "aria-label": "Your gliders" }, recent.element, words),
    load: () => recent.refresh().then(show, (error) => setText(summary, reason(error))),
  };
}
