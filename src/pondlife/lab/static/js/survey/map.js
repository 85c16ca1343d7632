/** A map of the settings: each tile is how a soup ended, and a click on it opens that soup. */

/** @import { Model } from "../model.js" */
/** @import { MapPiece, MapRequest, Tile } from "../wire.js" */
import { json } from "../api.js";
import { css, fill, h, pen, setText } from "../../../../viewer/static/js/ui/dom.js";
import { button, complaint, dialog, menu, swatch } from "../../../../viewer/static/js/ui/widgets.js";
import { titled } from "../../../../viewer/static/js/ui/words.js";
import { freshRequest, freshSeed, openAndPlay } from "./lively.js";

/** @type {Record<Tile["verdict"], number[]>} */
const COLOURS = {
  dying: [110, 122, 126],
  freezing: [120, 170, 255],
  cycling: [200, 160, 255],
  travelling: [255, 209, 102],
  boiling: [255, 130, 120],
  lively: [140, 232, 180],
};
const HINT = "Each tile is a small soup after 400 steps. Choose one to watch it from the start.";

/** The latest map's request, so that one can watch a tile and come back to the others. @type {MapRequest | null} */
let latest = null;
/** The world that it was made from, or that it last opened. */
let latestWorld = { automaton: "", origin: "" };

/** @param {Model} model */
export function surveyDialog(model) {
  const [controls, grid] = [h("div", { class: "survey-controls" }), h("div", { class: "survey-map" })];
  const [key, caption, refusal] = [h("ul", { class: "survey-key" }), h("p", { class: "help" }, HINT), complaint()];
  const element = dialog("Survey the settings", controls, key, grid, caption, refusal.element);
  element.classList.add("broad", "survey");

  const choose = async (/** @type {Tile} */ tile) => {
    await openAndPlay(model, tile.share);
    latestWorld.origin = (await freshRequest(model)).origin;
    element.close();
  };
  const tileButton = (/** @type {Tile} */ tile) => {
    const words = `${titled(tile.verdict)}: ${tile.caption}`;
    const describe = () => setText(caption, words);
    const click = () => refusal.watch(choose(tile));
    const attributes = { type: "button", "aria-label": words, click, focus: describe, pointerenter: describe };
    const made = h("button", attributes, thumbnail(tile), h("span", {}, tile.verdict));
    made.style.setProperty("--colour", css(COLOURS[tile.verdict]));
    return made;
  };

  /** Fill the map in, until it is whole, closed or replaced. @param {MapRequest} request */
  const draw = async (request) => {
    latest = request;
    grid.ariaBusy = "true";
    /** @type {Tile[]} */
    const tiles = [];
    /** @type {HTMLElement[]} */
    let places = [];
    do {
      /** @type {MapPiece} */
      // oxlint-disable-next-line no-await-in-loop
      const piece = await json("survey/map", JSON.stringify({ ...request, start: tiles.length }));
      if (latest !== request || !element.open) return;
      if (!tiles.length) places = layOut(grid, piece);
      if (!controls.firstChild) fill(controls, ...chooser(piece, request, revise));
      for (const tile of piece.tiles) fill(places[tiles.push(tile) - 1], tileButton(tile));
      fill(key, ...keyEntries(tiles));
    } while (tiles.length < places.length);
    grid.ariaBusy = "false";
  };
  /** @type {(changes: Partial<MapRequest>) => unknown} */
  const revise = (changes) => latest && refusal.watch(draw({ ...latest, ...changes }));

  const begin = async () => {
    const [request, { automaton }] = [await freshRequest(model), model.state];
    const kept = latestWorld.automaton === automaton ? latest : null;
    const known = latestWorld.origin === request.origin;
    latestWorld = { automaton, origin: request.origin };
    await draw(kept && known ? kept : { ...kept, ...request });
  };
  refusal.watch(begin());
}

/**
 * @param {MapPiece} piece
 * @param {MapRequest} request
 * @param {(changes: Partial<MapRequest>) => unknown} revise
 */
function chooser({ axes }, request, revise) {
  const sides = /** @type {const} */ (["across", "down"]);
  const menus = sides.map((side, index) =>
    menu(
      titled(side),
      [{ name: "", label: "Nothing" }, ...axes].map(({ name, label }) => [name, label]),
      (name) => {
        if (menus[1 - index].value === name) menus[1 - index].value = "";
        show({ across: menus[0].value, down: menus[1].value });
        revise({ across: menus[0].value, down: menus[1].value });
      },
    ),
  );
  /** @param {Partial<MapRequest>} chosen */
  const show = (chosen) =>
    menus.forEach((each, index) => {
      each.value = chosen[sides[index]] ?? "";
      each.options[0].text = chosen.across || chosen.down ? "Nothing" : "Random settings";
    });
  show(request);
  return [
    ...menus.map((each, index) => h("label", {}, h("span", { class: "help" }, titled(sides[index])), each)),
    button("Again", () => revise({ seed: freshSeed() }), { icon: "dice", name: "Survey again" }),
  ];
}

/**
 * Put in the headings, and return an empty place for each tile. Random tiles have none, and so can wrap.
 * @param {HTMLElement} grid
 * @param {MapPiece} piece
 */
function layOut(grid, { columns, rows }) {
  const places = rows.map(() => columns.map(() => h("div", { class: "place" })));
  const heading = (/** @type {string} */ text) => h("small", {}, text);
  const sheet = ![...columns, ...rows].some(Boolean);
  grid.classList.toggle("sheet", sheet);
  grid.style.setProperty("--columns", String(columns.length));
  const table = [heading(""), ...columns.map(heading), ...rows.flatMap((row, at) => [heading(row), ...places[at]])];
  fill(grid, ...(sheet ? places.flat() : table));
  return places.flat();
}

/** @param {Tile[]} tiles */
function keyEntries(tiles) {
  return Object.entries(COLOURS).map(([verdict, colour]) => {
    const number = tiles.filter((tile) => tile.verdict === verdict).length;
    return h("li", {}, swatch(colour), titled(verdict), h("b", {}, String(number)));
  });
}

/** @param {Tile} tile */
function thumbnail({ shape: [width, height], picture, colours }) {
  const [canvas, image] = [h("canvas", { width, height }), new ImageData(width, height)];
  [...atob(picture)].forEach((kind, index) => image.data.set([...colours[kind.charCodeAt(0)], 255], 4 * index));
  pen(canvas).putImageData(image, 0, 0);
  return canvas;
}
