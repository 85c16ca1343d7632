/** Which screen is showing. Each has a path, and may keep its state in the query. The part of an address after # is left for share codes. */

import { fill, find, h } from "../../../viewer/static/js/ui/dom.js";
import { icon } from "../../../viewer/static/js/ui/icons.js";
import { titled } from "../../../viewer/static/js/ui/words.js";

/** @typedef {"collection" | "world" | "search" | "catalogue"} ScreenName */
/** @typedef {{ element: HTMLElement, enter?: () => void, leave?: () => void }} Screen */

/** @type {Map<string, Screen & { link: HTMLElement }>} */
const screens = new Map();
/** The query that each screen was left with, which its link leads back to. @type {Map<string, string>} */
const queries = new Map();
let current = "";

const pathOf = (/** @type {string} */ name) => (name === "world" ? "/" : `/${name}`) + (queries.get(name) ?? "");

/** @param {Record<ScreenName, Screen>} all */
export function startRouting(all) {
  for (const name of /** @type {ScreenName[]} */ (Object.keys(all))) {
    const click = (/** @type {MouseEvent} */ event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(name);
    };
    screens.set(name, { ...all[name], link: h("a", { href: pathOf(name), click }, icon(name), titled(name)) });
  }
  fill(find("nav"), ...[...screens.values()].map(({ link }) => link));
  fill(find("main"), ...[...screens.values()].map(({ element }) => element));
  addEventListener("popstate", show);
  show();
}

/** @param {ScreenName} name */
export function go(name) {
  if (name !== current) history.pushState(null, "", pathOf(name));
  show();
}

/**
 * Keep a screen's state in the address, in place of what was there, so that Back and a reload find it.
 * @param {ScreenName} name
 * @param {string[][]} entries
 */
export function setQuery(name, entries) {
  if (name !== current) return;
  noteQuery(entries.length ? `?${new URLSearchParams(entries)}` : "");
  history.replaceState(history.state, "", pathOf(name));
}

/** @param {string} query */
function noteQuery(query) {
  queries.set(current, query);
  screens.get(current)?.link.setAttribute("href", pathOf(current));
}

function show() {
  const wanted = location.pathname.slice(1) || "world";
  if (wanted === current && location.search === queries.get(current)) return;
  screens.get(current)?.leave?.();
  current = document.body.dataset.screen = wanted;
  noteQuery(location.search);
  document.title = wanted === "world" ? "Pondlife" : `${titled(wanted)} · Pondlife`;
  for (const [name, { element, link }] of screens) {
    element.hidden = name !== wanted;
    link.ariaCurrent = name === wanted ? "page" : null;
  }
  screens.get(wanted)?.enter?.();
}
