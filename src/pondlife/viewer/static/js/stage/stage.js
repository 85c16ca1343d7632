/** The canvases on which a world is shown. It draws only when something has changed, and then acknowledges frames. */

/** @import { Model } from "../model.js" */
import { freshPen, h } from "../ui/dom.js";
import { Brush } from "./brush.js";
import { FlatView } from "./flat/view.js";
import { watchForJumps } from "./jumps.js";
import { drawOverlay } from "./overlay.js";
import { listenToPointers } from "./pointer.js";
import { SolidView } from "./solid/view.js";
import { clamp } from "./vectors.js";

/** @typedef {FlatView | SolidView} View */
/**
 * What a press takes hold of. Without `drag`, dragging moves the camera. A second finger or button abandons it.
 * @typedef {{ drag?: (pixel: number[]) => void, tap?: () => unknown, finish?: () => unknown, abandon?: () => unknown }} Grip
 */
/**
 * A tool that is not the viewer's own, such as the lab's selection.
 * @typedef {object} Extension
 * @property {(origin: number[], finger: boolean) => Grip | null} gripAt
 * @property {(pixel: number[]) => void} hoverOver
 * @property {(pen: CanvasRenderingContext2D, view: View) => void} draw
 * @property {() => boolean} hasPointer whether the pointer carries something of its own
 */

const SLOW_MS = 70;
const QUICK_MS = 24;
const AT_REST_MS = 250;

export class Stage {
  /** @type {View | null} */
  view = null;
  /** Called after each drawing of the cells. @type {(() => void)[]} */
  watchers = [];
  /** @type {Extension | null} */
  extension = null;
  /** Whether scrolling zooms. A viewer in a long page leaves the wheel to the page until it is in use. */
  takesWheel = () => true;
  #model;
  #observer = new ResizeObserver(() => this.redraw());
  #canvas = h("canvas", { class: "cells" });
  #overlay = h("canvas");
  #gl = this.#canvas.getContext("webgl2", { alpha: false, antialias: false });
  /** @type {{ flat?: FlatView, solid?: SolidView }} */
  #views = {};
  /** @type {number[] | null} */
  #pointer = null;
  #unacknowledged = 0;
  #scheduled = false;
  #cellsStale = false;
  /** The share of full resolution at which a moving 3D picture is drawn. */
  #sharpness = 1;
  #atRest = 0;

  /** @param {Model} model */
  constructor(model) {
    this.#model = model;
    const arrows = model.offers.has("select") ? "select a cell, Enter paints or inspects it" : "move the camera";
    const label = `The world. Arrow keys ${arrows}, P plays and pauses, S steps.`;
    const attributes = { class: "surface", tabindex: 0, role: "application", "aria-label": label };
    this.element = h("div", attributes, this.#canvas, this.#overlay);
    if (!this.#gl)
      model.toasts.complain("This browser has no WebGL2, so it cannot draw worlds. Is graphics acceleration off?");

    model.on(["run"], () => this.#begin());
    model.on(["welcome"], () => this.view?.forget());
    model.on(["frame"], () => (this.#unacknowledged++, this.redraw()));
    model.on(["state"], () => this.redraw());
    model.on(["choices"], () => ((this.element.dataset.tool = model.choices.tool), this.redraw()));
    model.on(["inspection"], () => this.redrawOverlay());
    watchForJumps(model, () => this.steer((view) => view.recover()));
    this.#observer.observe(this.element);
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => ((this.#views = {}), this.#begin()));
    listenToPointers(model, this);
  }

  redraw() {
    this.#cellsStale = true;
    this.redrawOverlay();
  }

  /** A browser allows a page only a few WebGL contexts, so give this one back. */
  destroy() {
    this.view = null;
    this.#observer.disconnect();
    this.#gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }

  /** Where the mouse is, while it is over the stage. */
  get pointer() {
    return this.#pointer;
  }

  /** @param {number[] | null} pixel */
  hover(pixel) {
    this.#pointer = pixel;
    this.redrawOverlay();
  }

  /** @param {number[]} site */
  holds(site) {
    const { size, edges } = this.#model.state;
    return site.every((at, axis) => edges[axis] === "unbounded" || (at >= 0 && at < size[axis]));
  }

  /** @param {(view: View) => unknown} move */
  async steer(move) {
    if (this.view) await move(this.view);
    this.redraw();
  }

  /** Follow the selected object, or else the pattern. @param {boolean} follow */
  follow(follow) {
    if (follow) this.view?.chase(this.#model.choices.selected);
    this.#model.choose(follow ? { follow, selected: null } : { follow });
  }

  /** The camera stands still from here on, so that a pixel stays the same cell. @param {number[]} site */
  startStroke(site) {
    if (!this.view) return undefined;
    this.view.hold();
    return new Brush(this.#model, this.view, site);
  }

  /** @param {number[] | null} site */
  inspect(site) {
    this.#model.choose({ selected: site && this.holds(site) ? site : null, tab: "inspect", sheet: true });
    if (this.#model.state.playing) this.#model.play(false);
  }

  #begin() {
    if (!this.#gl) return;
    this.view = this.#model.solid
      ? (this.#views.solid ??= new SolidView(this.#model, this.#canvas, this.#gl))
      : (this.#views.flat ??= new FlatView(this.#model, this.#canvas, this.#gl));
    this.view.begin();
    this.redraw();
  }

  redrawOverlay() {
    if (!this.#scheduled) requestAnimationFrame(() => this.#draw());
    this.#scheduled = true;
  }

  #draw() {
    this.#scheduled = false;
    if (!this.view || !this.element.clientWidth || !this.element.clientHeight) return;
    if (this.#cellsStale) this.#drawCells(this.#model.solid ? this.#sharpness : 1);
    const aiming = ["draw", "inspect"].includes(this.#model.choices.tool) && !this.extension?.hasPointer();
    const hovered = this.#pointer && aiming ? this.view.siteAt(this.#pointer) : null;
    const pen = freshPen(this.#overlay);
    this.extension?.draw(pen, this.view);
    drawOverlay(pen, this.#model, this.view, hovered && this.holds(hovered) ? hovered : null);
    for (; this.#unacknowledged; this.#unacknowledged--) this.#model.link.send({ type: "acknowledge" });
  }

  /** @param {number} sharpness */
  #drawCells(sharpness) {
    const [gl, canvas] = [this.#gl, this.#canvas];
    if (!gl || !this.view || !canvas.clientWidth) return;
    // Cubes are drawn at least a little finer than the screen, which smooths their edges.
    const density = clamp(devicePixelRatio, this.#model.solid ? 1.5 : 1, this.#model.solid ? 2 : 3) * sharpness;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const [red, green, blue] = this.#model.backdrop;
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.#cellsStale = false;
    if (this.view.draw(density)) this.redraw();
    for (const watcher of this.watchers) watcher();
    clearTimeout(this.#atRest);
    if (this.#model.solid) this.#adapt(sharpness);
  }

  /** On a slow GPU a moving picture is drawn coarser, and sharpened once it rests. @param {number} sharpness */
  #adapt(sharpness) {
    const started = performance.now();
    requestAnimationFrame(() => {
      const took = performance.now() - started;
      const change = took > SLOW_MS ? 0.75 : took < QUICK_MS ? 1.02 : 1;
      if (sharpness === this.#sharpness) this.#sharpness = clamp(sharpness * change, 0.3, 1);
    });
    if (sharpness < 1 && !this.#model.state.playing) this.#atRest = setTimeout(() => this.#drawCells(1), AT_REST_MS);
  }
}
