/** A whole viewer inside one element. Its shadow root keeps its styles and those of the page around it apart. */

/** @import { Connect } from "./link.js" */
/** @import { Offer, Tool } from "./model.js" */
/** @import { Binding } from "./parts/keys.js" */
/** @import { Description } from "./wire.js" */
import { Link } from "./link.js";
import { Model } from "./model.js";
import { followingBar } from "./parts/following.js";
import { heading, legend, stageTools } from "./parts/heading.js";
import { POINTER_HELP, bindings, keyList, listenToKeys } from "./parts/keys.js";
import { drawMarkings } from "./parts/markings.js";
import { transport } from "./parts/transport.js";
import { Stage } from "./stage/stage.js";
import { h, setText } from "./ui/dom.js";
import { toastsOn } from "./ui/toasts.js";
import { dialogIn, iconButton } from "./ui/widgets.js";

/**
 * @typedef {object} Options
 * @property {string} styles as `pondlife.viewer.bundle.styles` gives them
 * @property {Description[]} automata all that the source may show
 * @property {Connect} connect
 * @property {Offer[]} offers
 * @property {Binding[]} [keys] besides the viewer's own
 * @property {boolean} [alone] whether it has the window to itself, and so needs no focus for its keys
 */

/**
 * It fills `host`, which must have a height. `aside` and `actions` are empty, for the caller's own parts.
 * @param {HTMLElement} host
 * @param {Options} options
 */
export function mount(host, { styles, automata, connect, offers, keys = [], alone = false }) {
  const shelf = h("div", { class: "toasts", role: "status" });
  const link = new Link(
    (message) => model.hear(message),
    (command) => (source.send(command), true),
  );
  /** @type {Model} */
  const model = new Model(automata, link, offers, toastsOn(shelf));
  const stage = new Stage(model);
  const tools = /** @type {Tool[]} */ (
    ["move", model.offers.has("stroke") && "draw", model.offers.has("select") && "inspect"].filter(Boolean)
  );
  const showKeys = () =>
    dialogIn(element, "Keys", keyList(table), h("p", { class: "help" }, POINTER_HELP)).classList.add("broad");
  /** @type {Binding[]} */
  const table = [...bindings(model, stage), ...keys, { keys: ["?"], shown: ["?"], does: "This list", act: showKeys }];

  const [aside, actions] = [h("aside", { class: "panel" }), h("div", { class: "actions" })];
  const top = heading(model, ...titles(model));
  top.append(h("div", { class: "corner" }, actions, iconButton("keys", "Keys", showKeys)));
  const over = [stage.element, legend(model), stageTools(model, stage, tools), followingBar(model, stage), shelf];
  const layout = h("div", { class: "layout" }, top, h("div", { class: "stage" }, ...over), transport(model), aside);
  /** @type {HTMLElement} */
  const element = h("div", { class: "viewer", tabindex: -1 }, layout);
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  root.replaceChildren(h("style", {}, styles), element);

  if (model.offers.has("select")) drawMarkings(model, stage);
  listenToKeys(alone ? document.documentElement : element, model, stage, table);
  stage.takesWheel = () => (alone && window === window.top) || element.matches(":focus-within");
  const source = connect((message) => link.receive(message));
  return { model, stage, element, aside, actions, destroy: () => (stage.destroy(), root.replaceChildren()) };
}

/** @param {Model} model */
function titles(model) {
  const [title, subtitle] = [h("h1"), h("p", { class: "subtitle" })];
  model.on(["state"], () => {
    setText(title, (title.title = model.state.title || model.automaton.title));
    setText(subtitle, title.title === model.automaton.title ? "" : model.automaton.title);
  });
  return [title, subtitle];
}
