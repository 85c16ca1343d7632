/** The Catalogue screen: what searches have found. Its filters and the place in its list are kept in the address. */

/** @import { Model } from "../model.js" */
/** @import { ObjectPage } from "../wire.js" */
/** @import { Filters } from "./catalogue-filters.js" */
import { download, json } from "../api.js";
import { go, setQuery } from "../router.js";
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { button, choices, complaint, dialog } from "../../../../viewer/static/js/ui/widgets.js";
import { count, several } from "../../../../viewer/static/js/ui/words.js";
import { KINDS, NARROWING, UNFILTERED, filterForm } from "./catalogue-filters.js";
import { objectCard } from "./object-card.js";
import { ruleTable } from "./rule-table.js";

const SETTLE_MS = 200;
/** @type {Record<string, [title: string, about: string]>} */
const SOURCES = {
  yours: [
    "Your finds",
    "Everything that your searches have found, each shape once, whatever its orientation or phase.",
  ],
  atlas: [
    "Atlas",
    "The best of our own finds in 3D Life: a glider for each velocity, and guns. Your searches may beat them.",
  ],
  rules: ["Rules", "In a rule that resembles Life, random soups settle, slowly, and give gliders by themselves."],
};
const FORMATS = {
  csv: ["CSV", "A row for each object, for a spreadsheet."],
  json: ["JSON", "Every field, with the cells."],
  rle3: ["Patterns", "A zip of pattern files, for this and other programs."],
  html: ["Gallery", "A zip of web pages with animations. A long list takes a while."],
};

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
  const save = button("Download the list", () => downloadDialog({ ...filters, source }), {
    icon: "save",
    look: "quiet",
  });
  const start = button("Start a search", () => go("search"), { icon: "search", look: "primary" });
  const empty = h("div", { class: "empty" }, "Nothing here yet. Whatever a search finds is kept here.", start);
  const everyFamily = button("Leave this family", () => refine({ family: "" }), { look: "quiet" });
  const form = filterForm((changes) => refine(changes));
  const about = h("p", { class: "about" });
  const sources = choices(
    "What to show",
    Object.entries(SOURCES).map(([name, [title]]) => [name, title]),
    (source) => refine({ source, automaton: "", speed: "", family: "", flies_in: "" }),
  );
  /** The list that was last shown. Unless the address names one, it is the atlas until something has been found. */
  let source = "yours";
  const measure = (/** @type {string} */ rule) => refine({ source: "rules", flies_in: rule });
  const browse = (/** @type {string} */ rule) => refine({ ...UNFILTERED, source, flies_in: rule });
  const rules = ruleTable(model, { choose: measure, browse });
  const actions = { measure, family: (/** @type {string} */ family) => refine({ family }) };
  const heading = h("div", { class: "row list-heading" }, summary, everyFamily, first, save);
  const list = h("div", { class: "list" }, form.element, refusal.element, heading, grid, empty, more);

  const showSource = (/** @type {string} */ name) => {
    sources.show(name);
    setText(about, SOURCES[name]?.[1] ?? "");
    [list.hidden, rules.element.hidden] = [name === "rules", name !== "rules"];
  };
  /** @param {{after: string, at: string}} place */
  const fetchPage = async (place) => {
    const from = async (/** @type {string} */ name) => {
      /** @type {ObjectPage} */
      const page = await json(`catalogue?${new URLSearchParams({ ...filters, source: name, ...place })}`);
      return { page, name };
    };
    const found = await from(filters.source || (place.after ? source : "yours"));
    return filters.source || Object.keys(found.page.automata).length ? found : from("atlas");
  };

  /** Put the filters in the address, with the card to come back to. @param {HTMLElement | null} [card] */
  const keep = (card) => {
    clearTimeout(scrolling);
    const changed = Object.entries(filters).filter(([name, text]) => text !== Reflect.get(UNFILTERED, name));
    setQuery("catalogue", [...changed, ...(card ? [["at", card.dataset.code ?? ""]] : [])]);
  };
  const keepScrolled = () => {
    const middle = element.getBoundingClientRect().top + element.clientHeight / 2;
    const card = cards().find((each) => each.getBoundingClientRect().bottom > middle);
    if (card && !element.hidden && !list.hidden) keep(element.scrollTop ? card : null);
  };

  /** The page after a card joins the list, and any other takes its place. @param {{after?: string, at?: string}} from */
  const load = ({ after = "", at = "" }) => {
    const ticket = ++asked;
    rules.stop();
    showSource(filters.source || source);
    if (filters.source === "rules") return rules.show(filters.flies_in);
    const show = (/** @type {{page: ObjectPage, name: string}} */ { page, name }) => {
      if (ticket !== asked) return;
      showSource((source = name));
      if (!after) fill(grid);
      skipped = after ? skipped : page.skipped;
      first.hidden = !skipped;
      grid.append(...page.objects.map((object) => objectCard(model, object, actions)));
      form.show(filters, page);
      const filtered = Object.entries(NARROWING).some(([key, text]) => Reflect.get(filters, key) !== text);
      const noun = KINDS[filters.kind] ?? "object";
      const scope = filters.family
        ? " in this family"
        : filters.show === "families"
          ? ", each the lightest of its family"
          : "";
      everyFamily.hidden = !filters.family;
      const from = skipped ? `, from number ${count(skipped + 1)}` : "";
      const none = filtered ? "Nothing matches these filters." : "";
      setText(summary, page.total ? several(page.total, noun) + scope + from : none);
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
    return refusal.watch(fetchPage({ after, at }).then(show, fail));
  };
  const clear = (/** @type {string} */ message) => {
    fill(grid);
    setText(summary, message);
    everyFamily.hidden = first.hidden = save.hidden = more.hidden = empty.hidden = true;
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

  const scroll = () => {
    clearTimeout(scrolling);
    scrolling = setTimeout(keepScrolled, SETTLE_MS);
  };
  const element = h(
    "div",
    { class: "page", scroll },
    h("header", { class: "catalogue-header" }, h("h1", {}, "Catalogue"), sources.element, about),
    list,
    rules.element,
  );
  // Before a card's own buttons leave the screen.
  grid.addEventListener("click", ({ target }) => keep(/** @type {Element} */ (target).closest("article")), true);
  return { element, enter, leave: () => (clearTimeout(scrolling), rules.stop()) };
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
