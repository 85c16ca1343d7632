/** What is drawn over the cells: the brush's preview, the selection, and the evidence's marks and arrows. */

/** @import { Model } from "../model.js" */
/** @import { Arrow, Mark } from "../wire.js" */
/** @import { View } from "./stage.js" */
import { css } from "../ui/dom.js";
import { add, clamp, middle, subtract } from "./vectors.js";

/** How each role looks, here and in the inspector's key. @type {Record<Mark["role"], { colour: number[], title: string }>} */
export const ROLES = {
  counted: { colour: [255, 255, 255], title: "Counted" },
  skipped: { colour: [190, 160, 255], title: "Skipped" },
  member: { colour: [150, 200, 255], title: "Same cluster" },
  blocked: { colour: [255, 120, 110], title: "Blocked" },
  ingest: { colour: [255, 170, 70], title: "Ingested" },
  move: { colour: [255, 255, 255], title: "Moves" },
  release: { colour: [95, 212, 244], title: "Released" },
  birth: { colour: [200, 160, 255], title: "Born" },
  death: { colour: [255, 120, 110], title: "Dies" },
};

const SHADOW = "rgb(3 7 8 / 0.8)";

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Model} model
 * @param {View} view
 * @param {number[] | null} hovered
 */
export function drawOverlay(pen, model, view, hovered) {
  const { evidence, phase } = model.inspection;
  const { tool, selected, side, normal } = model.choices;
  const cell = Array(model.automaton.dimensions).fill(1);
  const weight = clamp(view.scale / 14, 1, model.solid ? 1.2 : 2.2);
  Object.assign(pen, { lineCap: "round", lineJoin: "round" });

  /** @type {(colour: string, width: number, trace: () => void) => void} */
  const ink = (colour, width, trace) => {
    pen.beginPath();
    trace();
    Object.assign(pen, { strokeStyle: SHADOW, lineWidth: width + 2 }).stroke();
    Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
  };

  // Up to 26 wire cubes would hide the cells, so in 3D a mark is a small ring.
  const traceMark = (/** @type {number[]} */ site) => {
    const [at, radius] = [view.project(middle(site)), view.scale / 8];
    if (!model.solid) view.trace(pen, site, cell);
    else if (at) pen.roundRect(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius, radius);
  };

  const inspecting = model.choices.tab === "inspect";
  const marks = inspecting && !phase && view.scale >= 6 ? (evidence?.marks ?? []) : [];
  const arrows = phase?.arrows ?? (inspecting ? evidence?.arrows : null) ?? [];
  for (const [role, { colour }] of Object.entries(ROLES)) {
    pen.setLineDash(role === "skipped" || role === "blocked" ? [2 * weight, 3 * weight] : []);
    ink(css(colour, 0.9), weight * 0.8, () => marks.forEach((mark) => mark.role === role && traceMark(mark.position)));
  }
  pen.setLineDash([]);
  if (selected) ink("#fff", weight + 1, () => view.trace(pen, selected, cell));
  for (const [role, { colour }] of Object.entries(ROLES)) {
    ink(css(colour), weight, () => arrows.forEach((arrow) => arrow.role === role && traceArrow(pen, view, arrow)));
  }
  if (hovered && tool !== "move") {
    const size = tool === "draw" ? cell.map((_, axis) => (model.solid && axis === normal ? 1 : side)) : cell;
    const start = subtract(
      hovered,
      size.map((length) => Math.floor(length / 2)),
    );
    ink("rgb(140 232 180 / 0.75)", 1.5, () => view.trace(pen, start, size));
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Arrow} arrow
 */
function traceArrow(pen, view, arrow) {
  const [from, to] = [arrow.start, arrow.end].map((site) => view.project(middle(site)));
  if (!from || !to) return;
  const [across, down] = subtract(to, from);
  const angle = Math.atan2(down, across);
  const head = clamp(view.scale * 0.26, 2, 10);
  const back = (/** @type {number[]} */ point, /** @type {number} */ turn, /** @type {number} */ length) =>
    add(point, [Math.cos(angle + turn), Math.sin(angle + turn)], -length);
  const tip = back(to, 0, view.scale * 0.16);
  for (const end of [from, back(tip, 0.55, head), back(tip, -0.55, head)]) {
    pen.moveTo(end[0], end[1]);
    pen.lineTo(tip[0], tip[1]);
  }
}
