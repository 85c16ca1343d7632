/** What a press on the stage takes hold of, while something floats or the Select tool is in hand. */

/** @import { Grip } from "../../../../viewer/static/js/stage/stage.js" */
/** @import { Model } from "../model.js" */
/** @import { Stage, View } from "../world/stage.js" */
/** @import { Region } from "../wire.js" */
/** @import { Editor } from "./editor.js" */
import { SolidView } from "../../../../viewer/static/js/stage/solid/view.js";
import { add, dot, subtract } from "../../../../viewer/static/js/stage/vectors.js";
import { keptInside, middleOf, spanning } from "./regions.js";
import { covers, handles, pyramid, siteUnder } from "./sight.js";

const REACH = { mouse: 8, finger: 17 };

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {number[]} origin
 * @param {boolean} finger which cannot hover
 * @returns {Grip | null}
 */
export function gripAt(model, { editor, view }, origin, finger) {
  if (!view) return null;
  if (editor.floating) return floatingGrip(model, editor, view, origin, finger);
  if (model.choices.tool !== "select") return null;
  const { region } = editor;
  view.hold();
  editor.stopStretching();
  if (model.choices.selected) model.choose({ selected: null });
  const inside = region && covers(model, view, origin, region);
  const handle = region && handleAt(view, region, origin, finger && !inside);
  const tap = () => editor.deselect();
  if (handle) return { tap, ...stretching(model, editor, region, handle, origin) };
  if (inside) return { tap, ...moving(model, editor, view, region, origin) };
  if (view instanceof SolidView && !model.sliced) return { tap, ...gathering(editor, view, origin) };
  return { tap, ...outlining(model, editor, view, origin) };
}

/**
 * The mouse carries a paste along, and shows what a press would take.
 * @param {Model} model
 * @param {Stage} stage
 * @param {number[]} pixel
 */
export function hoverOver(model, { editor, view, element }, pixel) {
  if (!view) return;
  const { floating, region, target } = editor;
  const carried = floating && !floating.centre && siteUnder(model, view, pixel, editor.centre);
  if (carried) editor.moveTo(carried);
  const movable = target ?? (model.choices.tool === "select" ? region : null);
  const handle = !floating && movable && handleAt(view, movable, pixel, false);
  const across = handle && Math.abs(handle.stride[0]) > Math.abs(handle.stride[1]);
  if (handle) element.dataset.grip = across ? "across" : "down";
  else element.dataset.grip = carried ? "carry" : movable && covers(model, view, pixel, movable) ? "move" : "";
}

/**
 * @param {View} view
 * @param {Region} region
 * @param {number[]} pixel
 * @param {boolean} generous
 */
function handleAt(view, region, pixel, generous) {
  const gap = (/** @type {{ pixel: number[] }} */ handle) => Math.hypot(...subtract(handle.pixel, pixel));
  const near = handles(view, region).filter((handle) => gap(handle) <= (generous ? REACH.finger : REACH.mouse));
  return near.toSorted((a, b) => gap(a) - gap(b)).at(0);
}

/**
 * A click places what the mouse carries. Otherwise a tap on it places it, and a tap elsewhere sends it there. A drag moves
 * it from anywhere, so that a finger need not hide it, unless the Move tool wants that drag for the camera.
 * @param {Model} model
 * @param {Editor} editor
 * @param {View} view
 * @param {number[]} origin
 * @param {boolean} finger
 * @returns {Grip}
 */
function floatingGrip(model, editor, view, origin, finger) {
  const { centre, target } = editor;
  if (!finger && !editor.floating?.centre) return { tap: () => editor.place() };
  const send = () => editor.moveTo(siteUnder(model, view, origin, centre) ?? centre);
  const onIt = target && covers(model, view, origin, target);
  if (!onIt && model.choices.tool === "move") return { tap: send };
  view.hold();
  return {
    drag: carrying(model, editor, view, origin, centre),
    tap: onIt ? () => editor.place() : send,
    abandon: () => editor.moveTo(centre),
  };
}

/**
 * @param {Model} model
 * @param {Editor} editor
 * @param {View} view
 * @param {number[]} origin
 * @param {number[]} centre
 */
function carrying(model, editor, view, origin, centre) {
  const from = siteUnder(model, view, origin, centre);
  return (/** @type {number[]} */ pixel) => {
    const to = siteUnder(model, view, pixel, editor.centre);
    if (from && to) editor.moveTo(add(centre, subtract(to, from)));
  };
}

/**
 * @param {Model} model
 * @param {Editor} editor
 * @param {View} view
 * @param {Region} region
 * @param {number[]} origin
 * @returns {Grip}
 */
function moving(model, editor, view, region, origin) {
  const carry = carrying(model, editor, view, origin, middleOf(region));
  let lifted = false;
  return {
    drag(pixel) {
      if (!lifted) editor.startDragging(middleOf(region));
      lifted = true;
      carry(pixel);
    },
    finish: () => lifted && editor.stopDragging(true),
    abandon: () => lifted && editor.stopDragging(false),
  };
}

/**
 * @param {Editor} editor
 * @param {(pixel: number[]) => Region | null} outline
 * @returns {Grip}
 */
function sketching(editor, outline) {
  /** @type {Region | null} */
  let region = null;
  return {
    drag: (pixel) => editor.sketch((region = outline(pixel) ?? region)),
    finish: () => editor.select(region),
    abandon: () => editor.sketch(null),
  };
}

/**
 * @param {Model} model
 * @param {Editor} editor
 * @param {View} view
 * @param {number[]} origin
 */
function outlining(model, editor, view, origin) {
  const from = view.siteAt(origin);
  return sketching(editor, (pixel) => {
    const to = view.siteAt(pixel);
    return from && to && spanning(keptInside(from, model.state), keptInside(to, model.state));
  });
}

/**
 * @param {Model} model
 * @param {Editor} editor
 * @param {Region} region
 * @param {{ axis: number, end: number, stride: number[] }} handle
 * @param {number[]} origin
 */
function stretching(model, editor, region, { axis, end, stride }, origin) {
  const corners = [region.start, add(region.start, region.size).map((at) => at - 1)];
  const [pulled, fixed] = [corners[end], corners[1 - end]];
  return sketching(editor, (pixel) => {
    const by = Math.round(dot(subtract(pixel, origin), stride) / dot(stride, stride));
    const reached = keptInside(pulled.with(axis, pulled[axis] + by), model.state)[axis];
    return spanning(fixed, pulled.with(axis, reached));
  });
}

/**
 * In 3D, a rectangle on screen selects the box around the cells that are seen in it.
 * @param {Editor} editor
 * @param {SolidView} view
 * @param {number[]} origin
 * @returns {Grip}
 */
function gathering(editor, view, origin) {
  const abandon = () => editor.sketchMarquee(null);
  return {
    // A rectangle of no width has no planes to bound it.
    drag: (pixel) => editor.sketchMarquee([origin, pixel.map((at, axis) => (at === origin[axis] ? at + 1 : at))]),
    finish() {
      if (editor.marquee) editor.run({ type: "enclose", ...pyramid(view, editor.marquee), within: view.part });
      abandon();
    },
    abandon,
  };
}
