/** The Catalogue screen: what searches have found. Its filters and the place in its list are kept in the address. */

/** @import { Model } from "../model.js" */
/** @import { ObjectPage } from "../wire.js" */
import { download, json } from "../api.js";
import { go, setQuery } from "../router.js";
import { fill, h, setText } from "../ui/dom.js";
import { button, choices, complaint, dialog, menu, textBox } from "../ui/widgets.js";
import { count, several, titled } from "../ui/words.js";
import { objectCard } from "./object-card.js";

const SETTLE_MS = 200;
/** @type {Record<string, string>} */
const KINDS = { glider: "glider", oscillator: "oscillator", still: "still life" };
const ORDERS = {
  population: "Smallest first",
  period: "Longest period",
  speed: "Fastest first",
  rule: "By rule",
  sightings: "Commonest first",
  newest: "Newest first",
};
const FORMATS = {
  csv: ["CSV", "A row for each object, for a spreadsheet."],
  json: ["JSON", "Every field, with the cells."],
  rle3: ["RLE3", "A zip of pattern files, for this and other programs."],
  html: ["Gallery", "A zip of web pages with animations. A long list takes a while."],
};
const UNFILTERED = { kind: "glider", rule: "", period: "", speed: "", max_population: "", order: "population" };

/** @typedef {typeof UNFILTERED} Filters */

/** @param {Model} model */
export function catalogueScreen(model) {
  let filters = UNFILTERED;
  let [asked, scrolling, skipped] = [0, 0, 0];
  const refusal = complaint();
  const grid = h("div", { class: "objects" });
  const summary = h("p", { class: "help", role: "status" });
  const cards = () => /** @type {HTMLElement[]} */ ([...grid.children]);
  const more = button("Show more", () => load({ after: cards().at(-1)?.dataset.code }));
  const first = button("Back to the first", () => refine({}), { look: "quiet" });
  const save = button("Download the list", () => downloadDialog(filters), { icon: "save", look: "quiet" });
  const start = button("Start a search", () => go("search"), { icon: "search", look: "primary" });
  const empty = h("div", { class: "empty" }, "Nothing here yet. Whatever a search finds is kept here.", start);
  const form = filterForm((changes) => refine(changes));

  /** Put the filters in the address, with the card to come back to. @param {HTMLElement | null} [card] */
  const keep = (card) => {
    clearTimeout(scrolling);
    const changed = Object.entries(filters).filter(([name, text]) => text !== Reflect.get(UNFILTERED, name));
    setQuery("catalogue", [...changed, ...(card ? [["at", card.dataset.code ?? ""]] : [])]);
  };
  const keepScrolled = () => {
    const middle = element.getBoundingClientRect().top + element.clientHeight / 2;
    const card = cards().find((each) => each.getBoundingClientRect().bottom > middle);
    if (card && !element.hidden) keep(element.scrollTop ? card : null);
  };

  /** The page after a card joins the list, and any other takes its place. @param {{after?: string, at?: string}} from */
  const load = ({ after = "", at = "" }) => {
    const ticket = ++asked;
    const show = (/** @type {ObjectPage} */ page) => {
      if (ticket !== asked) return;
      if (!after) fill(grid);
      skipped = after ? skipped : page.skipped;
      first.hidden = !skipped;
      grid.append(...page.objects.map((object) => objectCard(model, object)));
      form.show(filters, page.speeds);
      const filtered = Boolean(filters.rule || filters.period || filters.speed || filters.max_population);
      const from = skipped ? `, from number ${count(skipped + 1)}` : "";
      const none = filtered ? "Nothing matches these filters." : "";
      setText(summary, page.total ? several(page.total, KINDS[filters.kind] ?? "object") + from : none);
      [empty.hidden, save.hidden, more.hidden] = [page.total > 0 || filtered, !page.total, !page.more];
      cards()
        .find((card) => card.dataset.code === at)
        ?.scrollIntoView({ block: "center" });
    };
    const fail = (/** @type {unknown} */ error) => {
      if (ticket !== asked) return;
      if (!after) clear("");
      throw error;
    };
    if (!after) more.hidden = true; // it would go on from a list that is being replaced
    return refusal.watch(json(`catalogue?${new URLSearchParams({ ...filters, after, at })}`).then(show, fail));
  };
  const clear = (/** @type {string} */ message) => {
    fill(grid);
    setText(summary, message);
    first.hidden = save.hidden = more.hidden = empty.hidden = true;
  };
  const refine = (/** @type {Partial<Filters>} */ changes) => {
    form.show((filters = { ...filters, ...changes }));
    keep();
    return load({});
  };
  const enter = () => {
    const query = new URLSearchParams(location.search);
    const entries = Object.entries(UNFILTERED).map(([name, text]) => [name, query.get(name) ?? text]);
    form.show((filters = Object.fromEntries(entries)));
    clear("Loading…");
    load({ at: query.get("at") ?? "" });
  };

  const about = "Everything that your searches have found, each shape once, whatever its orientation or phase.";
  const scroll = () => {
    clearTimeout(scrolling);
    scrolling = setTimeout(keepScrolled, SETTLE_MS);
  };
  const element = h(
    "div",
    { class: "page", scroll },
    h("header", {}, h("h1", {}, "Catalogue"), h("p", { class: "about" }, about)),
    form.element,
    refusal.element,
    h("div", { class: "row list-heading" }, summary, first, save),
    grid,
    empty,
    more,
  );
  // Before a card's own buttons leave the screen.
  grid.addEventListener("click", ({ target }) => keep(/** @type {Element} */ (target).closest("article")), true);
  return { element, enter, leave: () => clearTimeout(scrolling) };
}

/** @param {(changes: Partial<Filters>) => unknown} refine */
function filterForm(refine) {
  const kinds = choices(
    "Kind",
    Object.entries(KINDS).map(([kind, noun]) => [kind, `${titled(noun)}s`]),
    (kind) => refine({ kind, speed: "" }),
  );
  const figure = { placeholder: "Any", inputmode: "numeric", size: 6 };
  const rule = textBox((text) => refine({ rule: text }), { placeholder: "Any, or B5/S4,5", size: 15 });
  const period = textBox((text) => refine({ period: text }), figure);
  const cells = textBox((text) => refine({ max_population: text }), figure);
  const speed = menu("Speed", [], (chosen) => refine({ speed: chosen }));
  const order = menu("Order", Object.entries(ORDERS), (chosen) => refine({ order: chosen }));
  const labelled = (/** @type {string} */ label, /** @type {HTMLElement} */ control) =>
    h("label", {}, h("span", {}, label), control);
  /** @type {string[]} */
  let known = [];
  return {
    element: h(
      "div",
      { class: "filters" },
      kinds.element,
      labelled("Found in rule", rule.element),
      labelled("Speed", speed),
      labelled("Period", period.element),
      labelled("Most cells", cells.element),
      labelled("Order", order),
    ),
    /** @param {Filters} filters */
    show(filters, speeds = known) {
      known = speeds;
      const offered = [...new Set(["", ...speeds, filters.speed])]; // an address may hold any
      fill(speed, ...offered.map((value) => h("option", { value }, value || "Any")));
      [speed.value, order.value] = [filters.speed, filters.order];
      kinds.show(filters.kind);
      rule.show(filters.rule);
      period.show(filters.period);
      cells.show(filters.max_population);
    },
  };
}

/** @param {Filters} filters */
function downloadDialog(filters) {
  const refusal = complaint();
  const waiting = h("p", { class: "help", role: "status" });
  const fetchList = async (/** @type {string} */ format) => {
    formats.disabled = true;
    setText(waiting, "Preparing…");
    if (await refusal.watch(download(`catalogue/list?${new URLSearchParams({ ...filters, format })}`))) box.close();
    formats.disabled = false;
    setText(waiting, "");
  };
  const rows = Object.entries(FORMATS).flatMap(([format, [label, help]]) => [
    button(label, () => fetchList(format)),
    h("p", { class: "help" }, help),
  ]);
  const formats = h("fieldset", { class: "list-formats" }, ...rows);
  const box = dialog("Download the list", formats, waiting, refusal.element);
}
