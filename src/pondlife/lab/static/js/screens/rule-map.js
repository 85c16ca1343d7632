/** Rule space as a grid of squares, coloured by verdict. A rule is always named in the caption before it opens. */

/** @import { RuleMap, Square } from "../wire.js" */
import { css, fill, freshPen, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { button, iconButton, swatch } from "../../../../viewer/static/js/ui/widgets.js";
import { count, several } from "../../../../viewer/static/js/ui/words.js";
import { MapView } from "./map-view.js";

const UNTRIED = [22, 33, 37];
const SMALLEST_MARK = 3; // pixels, so that one rule among millions still shows
const LABELLED_SIDE = 30;
const FINGER = 44;
const DRAG_PIXELS = 6;
const ADVICE = "Each square is a rule: birth sets down, survival sets across. Pick one to see what it came to.";
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 0.5, 0: 0 };

const placeOf = (/** @type {Square} */ { column, row }) => [column, row];
const pixelOf = (/** @type {MouseEvent} */ { offsetX, offsetY }) => [offsetX, offsetY];

/** @param {(name: string) => unknown} open */
export function ruleMap(open) {
  /** @type {RuleMap} */
  let map = { rows: 1, columns: 1, untried: "0", verdicts: [], squares: [] };
  /** @type {Square | undefined} */
  let picked;
  const view = new MapView();
  const label = "Map of rule space. Arrow keys pick a rule, Enter opens its soup, and plus and minus zoom.";
  const canvas = h("canvas", { class: "rule-map", tabindex: 0, role: "application", "aria-label": label });
  const caption = h("p", { class: "about", "aria-live": "polite" });
  const choose = () => picked?.opens && open(picked.opens);
  const opener = button("", choose);
  const captionRow = h("div", { class: "map-caption" }, caption, opener);
  const key = h("ul", { class: "key" });

  const draw = () => {
    const gliders = picked?.gliders ? several(picked.gliders, "glider") : "";
    setText(caption, picked ? `${picked.rule} · ${gliders || map.verdicts[picked.verdict].label}` : ADVICE);
    setText(opener, picked?.action ?? "");
    opener.hidden = !picked?.opens;
    if (!canvas.clientWidth) return;
    view.resize([map.columns, map.rows], canvas.clientWidth);
    canvas.style.height = `${view.size[1]}px`;
    canvas.classList.toggle("zoomed", view.zoomed);
    paint(canvas, view, map, picked);
  };
  const pick = (/** @type {Square | undefined} */ square) => {
    if (square === picked) return;
    picked = square;
    draw();
  };
  /** @type {(factor: number, pixel?: number[]) => void} */
  const zoom = (factor, pixel) => (view.zoom(factor, pixel), draw());
  /** Where the picked square is, if that is in view. */
  const pickedPixel = () => {
    const pixel = picked && view.pixelOf(placeOf(picked).map((at) => at + 0.5));
    return pixel?.every((at, axis) => at >= 0 && at <= view.size[axis]) ? pixel : undefined;
  };
  const reveal = () => {
    if (picked) view.reveal(placeOf(picked));
    draw();
  };

  /** The square at a pixel or, where they are too small to aim at, the nearest. */
  const squareAt = (/** @type {number[]} */ pixel, /** @type {number} */ reach) => {
    const [place, sides] = [view.placeAt(pixel), view.sides];
    /** Squares smaller than their marks overlap. Those under the pointer then tie, and the one on top wins. */
    const along = (/** @type {number} */ at, /** @type {number} */ axis) => {
      const overlap = Math.max(0, SMALLEST_MARK - sides[axis]);
      return Math.max(0, Math.abs(at + 0.5 - place[axis]) * sides[axis] - overlap) / Math.max(sides[axis], reach);
    };
    const away = (/** @type {Square} */ { column, row }) => Math.max(along(column, 0), along(row, 1));
    const nearest = least(map.squares, away);
    return nearest && away(nearest) <= 0.5 ? nearest : undefined;
  };

  listenToPointers(canvas, {
    hover: (pixel) => pick(squareAt(pixel, 4 * SMALLEST_MARK) ?? picked),
    pan: (pixels) => (view.pan(pixels), draw()),
    zoom,
    click(pixel) {
      const square = squareAt(pixel, 4 * SMALLEST_MARK);
      if (square && square === picked) choose();
      else pick(square);
    },
    tap(pixel) {
      pick(squareAt(pixel, FINGER));
      const side = Math.min(...view.sides);
      if (side < LABELLED_SIDE) view.zoom(FINGER / side, pickedPixel() ?? pixel);
      reveal();
      captionRow.scrollIntoView({ block: "nearest" });
    },
  });
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter") choose();
    else if (event.key in ZOOM_KEYS) zoom(ZOOM_KEYS[event.key], pickedPixel());
    else if (event.key in ARROWS) {
      picked = picked ? (neighbour(map.squares, picked, ARROWS[event.key]) ?? picked) : map.squares.at(-1);
      reveal();
    } else return;
    event.preventDefault();
  });
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(canvas);

  return {
    element: h("div", { class: "stack" }, canvas, captionRow, key),
    tools: h(
      "div",
      { class: "map-tools" },
      iconButton("minus", "Zoom out", () => zoom(0.5, pickedPixel())),
      iconButton("plus", "Zoom in", () => zoom(2, pickedPixel())),
      iconButton("fit", "Show the whole map", () => zoom(0)),
    ),
    /** @param {RuleMap} next */
    show(next) {
      // The most promising are drawn last, over any that share their pixels.
      map = { ...next, squares: next.squares.toSorted((a, b) => a.verdict - b.verdict) };
      picked = map.squares.find(({ rule }) => rule === picked?.rule);
      fill(key, ...keyEntries(map));
      draw();
    },
  };
}

/** @param {RuleMap} map */
function keyEntries({ verdicts, squares, untried }) {
  const tried = verdicts.map((verdict, index) => ({
    ...verdict,
    rules: String(squares.filter((square) => square.verdict === index).length),
  }));
  return [...tried.toReversed(), { label: "Not tried yet", colour: UNTRIED, rules: untried }]
    .filter(({ rules }) => rules !== "0")
    .map(({ label, colour, rules }) => h("li", {}, swatch(colour), label, h("b", {}, count(rules))));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {MapView} view
 * @param {RuleMap} map
 * @param {Square | undefined} picked
 */
function paint(canvas, view, map, picked) {
  const pen = freshPen(canvas);
  const [{ sides, size }, origin] = [view, view.pixelOf([0, 0])];
  /** @type {(at: number, axis: number) => [number, number]} */
  const span = (at, axis) => {
    const [start, stop] = [at, at + 1].map((edge) => Math.round(origin[axis] + edge * sides[axis]));
    const length = Math.max(SMALLEST_MARK, stop - start - 1);
    return [view.zoomed ? start : Math.min(start, size[axis] - length), length];
  };
  const boxOf = (/** @type {Square} */ square) => {
    const [[x, width], [y, height]] = placeOf(square).map(span);
    return /** @type {const} */ ([x, y, width, height]);
  };
  const [right, bottom] = view.pixelOf(view.counts);
  Object.assign(pen, { fillStyle: css(UNTRIED) }).fillRect(0, 0, Math.min(right, size[0]), Math.min(bottom, size[1]));
  for (const axis of [0, 1].filter((each) => sides[each] > SMALLEST_MARK + 1)) {
    for (let edge = origin[axis] % sides[axis]; edge <= size[axis]; edge += sides[axis]) {
      const at = Math.round(edge) - 1;
      if (axis) pen.clearRect(0, at, size[0], 1);
      else pen.clearRect(at, 0, 1, size[1]);
    }
  }
  Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  const colours = map.verdicts.map(({ colour }) => css(colour));
  for (const square of map.squares) {
    const [x, y, width, height] = boxOf(square);
    if (x + width < 0 || y + height < 0 || x > size[0] || y > size[1]) continue;
    Object.assign(pen, { fillStyle: colours[square.verdict] }).fillRect(x, y, width, height);
    if (Math.min(width, height) < LABELLED_SIDE) continue;
    pen.fillStyle = map.verdicts[square.verdict].colour[1] > 130 ? "#070d0f" : "#dce6ee";
    square.rule.split("/").forEach((half, line) => {
      pen.fillText(half, x + width / 2, y + height / 2 + 13 * (line - 0.5), width - 4);
    });
  }
  if (picked) Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2 }).strokeRect(...boxOf(picked));
}

/**
 * @param {Square[]} squares
 * @param {(square: Square) => number} cost
 * @returns {Square | undefined}
 */
function least(squares, cost) {
  let [best, lowest] = [squares.at(0), Infinity];
  for (const square of squares) if (cost(square) <= lowest) [best, lowest] = [square, cost(square)];
  return best;
}

/**
 * The nearest square in a direction.
 * @param {Square[]} squares
 * @param {Square} from
 * @param {number[]} direction an axis and a sign
 */
function neighbour(squares, from, [axis, sign]) {
  const offset = (/** @type {Square} */ square, /** @type {number} */ along) =>
    placeOf(square)[along] - placeOf(from)[along];
  return least(
    squares.filter((square) => sign * offset(square, axis) > 0),
    (square) => Math.abs(offset(square, axis)) + 2 * Math.abs(offset(square, 1 - axis)),
  );
}

/**
 * A drag pans, and a pinch or Ctrl with the wheel zooms. The bare wheel is left to scroll the page.
 * @param {HTMLCanvasElement} canvas
 * @param {Record<"hover" | "click" | "tap" | "pan", (pixel: number[]) => void>
 *   & { zoom: (factor: number, pixel: number[]) => void }} on
 */
function listenToPointers(canvas, on) {
  /** @type {Map<number, number[]>} */
  const down = new Map();
  let [dragged, touched] = [false, false];
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    [dragged, touched] = [down.size > 0, event.pointerType !== "mouse"];
    down.set(event.pointerId, pixelOf(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [down.get(event.pointerId), pixelOf(event)];
    if (!before) return void (event.pointerType === "mouse" && on.hover(now));
    const apart = (/** @type {number[]} */ a, /** @type {number[]} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;
    if (!(dragged ||= apart(before, now) > DRAG_PIXELS)) return;
    const other = [...down.values()].find((each) => each !== before);
    down.set(event.pointerId, now);
    if (other) on.zoom(apart(now, other) / apart(before, other), other);
    else on.pan([now[0] - before[0], now[1] - before[1]]);
  });
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => down.delete(pointerId));
  canvas.addEventListener("pointerup", (event) => {
    if (down.delete(event.pointerId) && !dragged) (touched ? on.tap : on.click)(pixelOf(event));
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      on.zoom(2 ** Math.max(-1, Math.min(1, -event.deltaY / 100)), pixelOf(event));
    },
    { passive: false },
  );
}
