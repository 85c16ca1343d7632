/** The Catalogue screen: what searches have found, filtered and sorted. */

/** @import { Model } from "../model.js" */
/** @import { Specimens } from "../wire.js" */
import { json } from "../api.js";
import { go } from "../router.js";
import { fill, h, setText } from "../ui/dom.js";
import { button, choices, complaint, menu, textBox } from "../ui/widgets.js";
import { several, titled } from "../ui/words.js";
import { specimenCard } from "./specimen.js";

const KINDS = { glider: "glider", oscillator: "oscillator", still: "still life" };
const ORDERS = {
  population: "Smallest first",
  period: "Longest period",
  speed: "Fastest first",
  rule: "By rule",
  newest: "Newest first",
};

/** @param {Model} model */
export function catalogueScreen(model) {
  const shelf = {
    kind: /** @type {keyof typeof KINDS} */ ("glider"),
    rule: "",
    period: "",
    speed: "",
    max_population: "",
    order: "population",
  };
  const refusal = complaint();
  const grid = h("div", { class: "specimens" });
  const summary = h("p", { class: "help", role: "status" });
  const more = button("Show more", () => refusal.watch(load(grid.children.length)));
  const start = button("Start a search", () => go("search"), { icon: "search", look: "primary" });
  const empty = h("div", { class: "empty" }, "Nothing here yet. Whatever a search finds is kept here.", start);
  more.hidden = empty.hidden = true;
  let asked = 0;

  const load = async (/** @type {number} */ offset) => {
    const ticket = ++asked;
    if (!grid.children.length) setText(summary, "Loading…");
    /** @type {Specimens} */
    const { total, speeds, objects } = await json(
      `catalogue?${new URLSearchParams({ ...shelf, offset: String(offset) })}`,
    );
    if (ticket !== asked) return;
    if (!offset) fill(grid);
    grid.append(...objects.map((specimen) => specimenCard(model, specimen)));
    fill(speed, h("option", { value: "" }, "Any"), ...speeds.map((each) => h("option", {}, each))).value = shelf.speed;
    const filtered = Boolean(shelf.rule || shelf.period || shelf.speed || shelf.max_population);
    setText(summary, total ? several(total, KINDS[shelf.kind]) : filtered ? "Nothing matches these filters." : "");
    empty.hidden = total > 0 || filtered;
    more.hidden = grid.children.length >= total;
  };
  const refine = (/** @type {Partial<typeof shelf>} */ changes) => {
    kinds.show(Object.assign(shelf, changes).kind);
    return refusal.watch(load(0));
  };

  const names = /** @type {(keyof typeof KINDS)[]} */ (Object.keys(KINDS));
  const kinds = choices(
    "Kind",
    names.map((kind) => [kind, `${titled(KINDS[kind])}s`]),
    (kind) => refine({ kind, speed: "" }),
  );
  const speed = menu("Speed", [["", "Any"]], (chosen) => refine({ speed: chosen }));
  const labelled = (/** @type {string} */ label, /** @type {HTMLElement} */ control) =>
    h("label", {}, h("span", {}, label), control);
  const figure = { placeholder: "Any", inputmode: "numeric", size: 6 };
  const filters = h(
    "div",
    { class: "filters" },
    kinds.element,
    labelled(
      "Found in rule",
      textBox((rule) => refine({ rule }), { placeholder: "Any, or B5/S4,5", size: 15 }).element,
    ),
    labelled("Speed", speed),
    labelled("Period", textBox((period) => refine({ period }), figure).element),
    labelled("Most cells", textBox((most) => refine({ max_population: most }), figure).element),
    labelled(
      "Order",
      menu("Order", Object.entries(ORDERS), (order) => refine({ order })),
    ),
  );
  const about = "Everything that your searches have found, each shape once, whatever its orientation or phase.";
  const heading = h("header", {}, h("h1", {}, "Catalogue"), h("p", { class: "about" }, about));
  return {
    element: h("div", { class: "page" }, heading, filters, refusal.element, summary, grid, empty, more),
    enter: () => refine({}),
  };
}
