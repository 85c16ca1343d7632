/** The Catalogue screen's filters, and the form that sets them. */

/** @import { ObjectPage } from "../wire.js" */
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { choices, menu, textBox } from "../../../../viewer/static/js/ui/widgets.js";
import { count, titled } from "../../../../viewer/static/js/ui/words.js";

/** @type {Record<string, string>} */
export const KINDS = {
  glider: "glider",
  gun: "gun",
  rake: "rake",
  puffer: "puffer",
  stretcher: "stretcher",
  oscillator: "oscillator",
  still: "still life",
};
const ORDERS = {
  population: "Smallest first",
  period: "Longest period",
  speed: "Fastest first",
  rule: "By rule",
  sightings: "Commonest first",
  newest: "Newest first",
};
const SHOWN = { all: "Every one", families: "One per family", new: "New finds" };

/** Those that can leave a list empty. */
export const NARROWING = { rule: "", flies_in: "", period: "", speed: "", max_population: "", family: "", show: "all" };
export const UNFILTERED = { source: "", kind: "glider", automaton: "", ...NARROWING, order: "population" };

/** @typedef {typeof UNFILTERED} Filters */

/** @param {(changes: Partial<Filters>) => unknown} refine */
export function filterForm(refine) {
  const tallies = Object.keys(KINDS).map(() => h("small", { "aria-hidden": "true" }));
  const kinds = choices(
    "Kind",
    Object.entries(KINDS).map(([kind, noun], index) => [kind, [`${titled(noun)}s`, tallies[index]]]),
    (kind) => refine({ kind, speed: "", family: "" }),
    "segments kinds",
  );
  const figure = { placeholder: "Any", inputmode: "numeric", size: 6 };
  const ruleBox = { placeholder: "Any, or B5/S4,5", size: 15 };
  const rule = textBox((text) => refine({ rule: text }), ruleBox);
  const range = textBox((text) => refine({ flies_in: text }), ruleBox);
  const period = textBox((text) => refine({ period: text }), figure);
  const cells = textBox((text) => refine({ max_population: text }), figure);
  const automaton = menu("Automaton", [], (chosen) => refine({ automaton: chosen, speed: "", family: "" }));
  const speed = menu("Speed", [], (chosen) => refine({ speed: chosen }));
  const shown = menu("Show", Object.entries(SHOWN), (chosen) => refine({ show: chosen, family: "" }));
  const order = menu("Order", Object.entries(ORDERS), (chosen) => refine({ order: chosen }));
  const automatonField = labelled("Automaton", automaton);
  /** @type {Pick<ObjectPage, "speeds" | "kinds" | "automata">} */
  let known = { speeds: [], kinds: {}, automata: {} };
  const fields = [
    labelled("Works in rule", range.element),
    labelled("Found in rule", rule.element),
    labelled("Period", period.element),
    labelled("Most cells", cells.element),
    labelled("Speed", speed),
    labelled("Show", shown),
    labelled("Order", order),
  ];
  return {
    element: h("div", { class: "filters" }, kinds.element, ...fields, automatonField),
    /** @param {Filters} filters */
    show(filters, page = known) {
      known = page;
      offer(speed, page.speeds, filters.speed, {});
      offer(automaton, Object.keys(page.automata), filters.automaton, page.automata);
      automatonField.hidden = automaton.length < 3 && !filters.automaton;
      Object.keys(KINDS).forEach((kind, at) => setText(tallies[at], page.kinds[kind] ? count(page.kinds[kind]) : ""));
      [shown.value, order.value] = [filters.show, filters.order];
      kinds.show(filters.kind);
      rule.show(filters.rule);
      range.show(filters.flies_in);
      period.show(filters.period);
      cells.show(filters.max_population);
    },
  };
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function labelled(label, control) {
  return h("label", {}, h("span", {}, label), control);
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @param {string} chosen which is offered too, since an address may hold any
 * @param {Record<string, string>} titles
 */
function offer(select, values, chosen, titles) {
  const offered = [...new Set(["", ...values, chosen])];
  const titleOf = (/** @type {string} */ value) => (Object.hasOwn(titles, value) ? titles[value] : value || "Any");
  fill(select, ...offered.map((value) => h("option", { value }, titleOf(value))));
  select.value = chosen;
}
