/** Mouse, trackpad, pen and touch on the stage. */

/** @import { Model } from "../model.js" */
/** @import { Grip, Stage } from "./stage.js" */
/** @import { Brush } from "./brush.js" */
import { add, clamp, subtract } from "./vectors.js";

const TAP_PIXELS = 6;

/**
 * One pointer uses the tool. A second finger, another button or Shift moves the camera instead.
 * @param {Model} model
 * @param {Stage} stage
 */
export function listenToPointers(model, stage) {
  const surface = stage.element;
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {{ action: "draw" | "drag" | "pan", origin: number[], tap: boolean, brush?: Brush, grip?: Grip | null } | null} */
  let gesture = null;

  const pixelOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  const paint = (/** @type {number[]} */ pixel) => {
    const site = stage.view?.siteAt(pixel);
    if (!site || !gesture) return;
    if (gesture.brush) gesture.brush.extend(site);
    else gesture.brush = stage.startStroke(site);
  };

  surface.addEventListener("pointerdown", (event) => {
    const origin = pixelOf(event);
    const plain = event.button === 0 && !event.shiftKey && !pointers.size;
    const drawing = model.choices.tool === "draw";
    pointers.set(event.pointerId, origin);
    surface.setPointerCapture(event.pointerId);
    gesture?.grip?.abandon?.();
    const grip = plain ? stage.extension?.gripAt(origin, event.pointerType !== "mouse") : null;
    // While drawing or selecting in 3D the right button turns the camera, since the left one cannot.
    const turning = event.button === 2 && (drawing || model.choices.tool === "select");
    const action = plain ? (drawing && !grip ? "draw" : "drag") : turning ? "drag" : "pan";
    gesture = { action, origin, tap: plain, grip };
    // A finger may be the first of two, so it paints only once it moves or lifts.
    if (action === "draw" && event.pointerType !== "touch") paint(origin);
  });

  surface.addEventListener("pointermove", (event) => {
    const [pixel, before, view] = [pixelOf(event), pointers.get(event.pointerId), stage.view];
    stage.hover(event.pointerType === "touch" ? null : pixel);
    if (!before && event.pointerType !== "touch") stage.extension?.hoverOver(pixel);
    if (!before || !gesture || !view) return;
    gesture.tap &&= Math.hypot(...subtract(pixel, gesture.origin)) < TAP_PIXELS;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const [was, is] = [before, pixel].map((at) => Math.max(1, Math.hypot(...subtract(at, other))));
      view.pan(add([0, 0], subtract(pixel, before), 0.5));
      view.zoom(is / was, add(other, subtract(pixel, other), 0.5));
    } else if (gesture.tap && !gesture.brush) {
      return;
    } else if (gesture.grip?.drag) {
      gesture.grip.drag(pixel);
      return void pointers.set(event.pointerId, pixel);
    } else if (gesture.action === "draw") {
      if (!gesture.brush) paint(gesture.origin);
      paint(pixel);
    } else {
      view[gesture.action](subtract(pixel, before));
    }
    pointers.set(event.pointerId, pixel);
    if (gesture.action !== "draw") stage.redraw();
  });

  const release = (/** @type {PointerEvent} */ event) => {
    if (gesture?.grip) {
      const { tap, finish, abandon } = gesture.grip;
      (event.type !== "pointerup" ? abandon : gesture.tap ? tap : finish)?.();
    } else if (gesture?.tap && event.type === "pointerup") {
      if (gesture.action === "draw") paint(gesture.origin);
      else if (model.choices.tool === "inspect") stage.inspect(stage.view?.siteAt(gesture.origin) ?? null);
    }
    pointers.delete(event.pointerId);
    if (!pointers.size) gesture = null;
  };

  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("pointerleave", () => stage.hover(null));
  surface.addEventListener("contextmenu", (event) => event.preventDefault());

  // A trackpad's pinch arrives as a wheel with Ctrl; its two-finger swipe is told from a wheel by moving sideways.
  let swipingUntil = 0;
  const wheel = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey && !stage.takesWheel()) return;
    event.preventDefault();
    const unit = event.deltaMode ? 32 : 1;
    if (event.deltaX && !event.ctrlKey) swipingUntil = event.timeStamp + 400;
    if (event.timeStamp < swipingUntil && !event.ctrlKey) {
      swipingUntil = event.timeStamp + 400;
      stage.view?.pan([-event.deltaX * unit, -event.deltaY * unit]);
    } else {
      const turn = clamp(event.deltaY * unit * (event.ctrlKey ? 0.01 : 0.002), -0.5, 0.5);
      stage.view?.zoom(Math.exp(-turn), pixelOf(event));
    }
    if (!gesture) stage.extension?.hoverOver(pixelOf(event));
    stage.redraw();
  };
  surface.addEventListener("wheel", wheel, { passive: false });
}
