/** Rule space as a grid of squares, coloured by verdict. Pointer and arrow keys pick a rule. */

/** @import { RuleMap } from "../wire.js" */
import { clamp } from "../stage/vectors.js";
import { css, fill, freshPen, h, setText } from "../ui/dom.js";
import { swatch } from "../ui/widgets.js";
import { count } from "../ui/words.js";

/** The more promising, the brighter, so the map reads without telling hues apart. @type {Record<string, [string, number[]]>} */
const VERDICTS = {
  tried: ["No glider yet", [36, 70, 84]],
  chaos: ["Chaos", [74, 42, 64]],
  dead: ["Died out", [38, 54, 60]],
  still: ["Still", [40, 88, 120]],
  periodic: ["Periodic", [52, 146, 176]],
  unsettled: ["Unsettled", [176, 140, 255]],
  border: ["Reached the border", [140, 232, 180]],
  glider: ["Glider", [255, 216, 110]],
};
const UNTRIED = "rgb(14 22 25)";
const LARGEST_SQUARE = 36;
const ADVICE = "Each square is a rule. Pick one to open its best soup.";

/** @param {(soup: string) => unknown} open */
export function ruleMap(open) {
  /** @type {RuleMap} */
  let map = { births: [], survivals: [], verdicts: [], squares: [], soups: [] };
  let layout = { side: 1, across: 1, upright: false };
  let picked = -1;
  const label = "Map of rule space. Arrow keys pick a rule, and Enter opens its soup.";
  const canvas = h("canvas", { class: "rule-map", tabindex: 0, role: "application", "aria-label": label });
  const caption = h("p", { class: "about", "aria-live": "polite" });
  const axes = h("p", { class: "help" });
  const key = h("ul", { class: "key" });

  /** Where a square lies. On a narrow screen the map stands upright. @param {number} index */
  const placeOf = (index) => {
    const place = [index % map.survivals.length, Math.floor(index / map.survivals.length)];
    return layout.upright ? place.toReversed() : place;
  };
  const indexAt = (/** @type {number[]} */ place) => {
    const [column, row] = layout.upright ? place.toReversed() : place;
    return clamp(row, 0, map.births.length - 1) * map.survivals.length + clamp(column, 0, map.survivals.length - 1);
  };
  const ruleOf = (/** @type {number} */ index) =>
    `B${map.births[Math.floor(index / map.survivals.length)]}/S${map.survivals[index % map.survivals.length]}`;

  const draw = () => {
    if (!canvas.clientWidth || !map.squares.length) return;
    const upright = canvas.clientWidth < 5 * map.survivals.length && map.survivals.length > map.births.length;
    const [across, down] = upright
      ? [map.births.length, map.survivals.length]
      : [map.survivals.length, map.births.length];
    const side = Math.min(LARGEST_SQUARE, canvas.clientWidth / across);
    const height = upright ? Math.min(side, 6) : Math.max(side, Math.min(9, 1.25 * side));
    layout = { side, across, upright };
    canvas.style.height = `${Math.ceil(down * height)}px`;
    const pen = freshPen(canvas);
    const boxOf = (/** @type {number} */ index) => {
      const [x, y] = placeOf(index);
      const [left, top] = [Math.round(x * side), Math.round(y * height)];
      return /** @type {const} */ ([
        left,
        top,
        Math.round((x + 1) * side) - left - 1,
        Math.round((y + 1) * height) - top - 1,
      ]);
    };
    const colours = map.verdicts.map((verdict) => css(VERDICTS[verdict][1]));
    map.squares.forEach((square, index) =>
      Object.assign(pen, { fillStyle: colours[square] ?? UNTRIED }).fillRect(...boxOf(index)),
    );
    if (picked >= 0) Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2 }).strokeRect(...boxOf(picked));
    const verdict = VERDICTS[map.verdicts[map.squares[picked]]]?.[0] ?? "Not tried yet";
    setText(
      caption,
      picked < 0 ? ADVICE : `${ruleOf(picked)} · ${verdict}${map.soups[picked] ? " · Open its soup" : ""}`,
    );
    setText(axes, upright ? "Birth sets across, survival sets down" : "Survival sets across, birth sets down");
  };
  const pick = (/** @type {number} */ index) => {
    picked = index;
    draw();
  };
  const point = (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
    const down = map.squares.length / layout.across;
    pick(indexAt([offsetX / layout.side, (down * offsetY) / canvas.clientHeight].map(Math.floor)));
  };
  const choose = () => map.soups[picked] && open(map.soups[picked]);

  canvas.addEventListener("pointermove", point);
  canvas.addEventListener("pointerleave", () => pick(-1));
  canvas.addEventListener("click", (event) => (point(event), choose()));
  canvas.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (event.key === "Enter") choose();
    if (!by) return;
    event.preventDefault();
    pick(picked < 0 ? 0 : indexAt(placeOf(picked).map((at, axis) => at + by[axis])));
  });
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(canvas);

  return {
    element: h("div", { class: "stack" }, h("div", { class: "row spread" }, caption, axes), canvas, key),
    /** @param {RuleMap} next */
    show(next) {
      if (next.squares.length !== map.squares.length) picked = -1;
      map = next;
      const entries = map.verdicts.map((verdict, index) => {
        const rules = map.squares.filter((square) => square === index).length;
        return rules > 0 && h("li", {}, swatch(VERDICTS[verdict][1]), VERDICTS[verdict][0], h("b", {}, count(rules)));
      });
      fill(key, ...entries.toReversed());
      draw();
    },
  };
}
