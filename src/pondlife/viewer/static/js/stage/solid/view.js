/** A camera on a 3D world, with its slicing plane. It answers the same calls as the flat view. */

/** @import { Model } from "../../model.js" */
/** @import { Aim } from "../../wire.js" */
/** @import { Uniforms } from "../gl.js" */
/** @import { Vector } from "../vectors.js" */
import { Easing } from "../easing.js";
import { isSpeck } from "../jumps.js";
import { Orbit } from "./orbit.js";
import { SolidCells } from "./cells.js";
import { SolidPainter } from "./painter.js";
import { firstHit, objectNear } from "./queries.js";
import { add, clamp, middle, subtract } from "../vectors.js";

const SMALLEST_RADIUS = 5.5;
const FOLLOWED_AT_ONCE = 200; // so few cells are probably one object, which may fly off
const OBJECT_REACH = 9;
const RAMP = [0.56, 0.42, 1, 0.24, 0.74, 1, 0.42, 0.95, 0.66, 1, 0.88, 0.42];
const DEGREES = 180 / Math.PI;
const WINDOW = 192; // elements a side, when only what is round the camera is asked for
const LATTICE = 32;
const WHOLE = "whole";
/** The uniforms that are lengths. Shaders get them in elements, since their floats could not hold a huge world's cells. */
const LENGTHS = new Set(["depths", "corner", "cell", "fog", "anchor", "span", "across", "along", "spacing", "extent"]);
const TINTS = { position: 1, age: 2, state: 3 };

/**
 * @param {Uniforms} uniforms
 * @param {number} shrink
 * @returns {Uniforms}
 */
function inElements(uniforms, shrink) {
  const scaled = Object.entries(uniforms).map(([name, value]) => {
    if (!LENGTHS.has(name)) return [name, value];
    return [name, Array.isArray(value) ? value.map((length) => length / shrink) : Number(value) / shrink];
  });
  return Object.fromEntries(scaled);
}

export class SolidView {
  zoomLabel = "";
  #model;
  #orbit;
  #painter;
  /** @type {SolidCells | null} */
  #cells = null;
  /** Whether the camera still frames everything, so that it may back away from what grows. */
  #fitted = true;
  #followed = { centre: [0, 0, 0], radius: 0 };
  #colouring = { anchor: [0, 0, 0], span: 1 };
  #furthest = 0;
  /** Cells to an element's side when the world was last seen whole. */
  #wholeShrink = 1;
  #looking = WHOLE;
  /** Whether to frame the next picture of the whole world. */
  #awaitingWhole = false;
  #easing = new Easing();

  /**
   * @param {Model} model
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} gl
   */
  constructor(model, canvas, gl) {
    this.#model = model;
    this.#orbit = new Orbit(canvas);
    this.#painter = new SolidPainter(gl);
  }

  get scale() {
    return this.#orbit.focus / this.#orbit.distance;
  }

  get centreSite() {
    const site = this.#orbit.target.map(Math.floor);
    return this.#model.sliced ? site.with(this.#model.choices.normal, this.#model.choices.level) : site;
  }

  /** The box that is on show, unless the whole world is. */
  get part() {
    const frame = this.#cells?.frame;
    return frame?.whole === false
      ? { start: frame.picture.start, size: add([0, 0, 0], frame.picture.shape, frame.picture.shrink) }
      : null;
  }

  /** The layers that the slicing plane's slider covers. */
  get levels() {
    const { state, choices } = this.#model;
    if (state.edges[choices.normal] !== "unbounded") return [0, state.size[choices.normal] - 1];
    const { start, size } = this.#cells?.region ?? state.window;
    return [start[choices.normal] - 8, start[choices.normal] + size[choices.normal] + 7];
  }

  begin() {
    [this.#cells, this.#looking, this.#awaitingWhole] = [null, WHOLE, false];
  }

  forget() {
    this.#looking = "";
  }

  fit() {
    this.#awaitingWhole = this.#cells?.frame.whole === false;
    if (this.#awaitingWhole) return;
    const { start, size } = this.#cells?.region ?? this.#model.state.window;
    const radius = Math.max(SMALLEST_RADIUS, Math.hypot(...size) / 2);
    Object.assign(this.#orbit, { target: add(start, size, 0.5), distance: Orbit.distanceFor(radius) });
    this.#followed = { centre: this.#orbit.target, radius };
    this.#colouring = { anchor: this.#orbit.target, span: Math.max(4, ...size) };
    this.#furthest = Orbit.distanceFor(Math.max(3 * radius, Math.hypot(...this.#model.state.size) / 2));
    this.#fitted = true;
  }

  /** @param {Aim} aim */
  aim({ turn, tilt, zoom, target, distance }) {
    const orbit = this.#orbit;
    if (turn !== null && tilt !== null) Object.assign(orbit, { yaw: turn / DEGREES, pitch: tilt / DEGREES });
    Object.assign(orbit, { target: target ?? orbit.target, distance: distance ?? orbit.distance });
    if (zoom !== 1 || distance) this.zoom(zoom);
  }

  /** @param {number} turns about the vertical */
  spin(turns) {
    this.#orbit.yaw += 2 * Math.PI * turns;
  }

  /** What is on screen, in the options of a picture. */
  get look() {
    const { yaw, pitch, target, distance, pixels } = this.#orbit;
    const { choices, sliced } = this.#model;
    const camera = { turn: yaw * DEGREES, tilt: pitch * DEGREES, target, distance, mirrored: true };
    const { start, size } = this.#cells?.region ?? this.#model.state.window;
    const stop = add(start, size).with(choices.normal, choices.level + 1);
    const box = sliced ? [start.map((at, axis) => Math.min(at, stop[axis] - 1)), stop] : undefined;
    return { pixels, camera, box, follow: choices.follow ? target : undefined };
  }

  /** After a jump, frame the cells again if they are out of sight or have shrunk to a speck. */
  recover() {
    const { start, size } = this.#accept()?.region ?? this.#model.state.window;
    const { target, distance } = this.#orbit;
    if (this.#cells?.frame.whole === false) return this.#cells.frame.data.some(Boolean) ? undefined : this.fit();
    const gap = target.map((at, axis) => at - clamp(at, start[axis], start[axis] + size[axis]));
    return Orbit.distanceFor(Math.hypot(...gap)) > distance || isSpeck(size, this.scale) ? this.fit() : undefined;
  }

  /** Stop the camera moving by itself. */
  hold() {
    this.#fitted = false;
    if (this.#model.choices.follow) this.#model.choose({ follow: false });
  }

  /** Choose what to follow: the object at a site, or else the one in the middle. @param {Vector | null} site */
  chase(site) {
    if (site) this.approach(site);
  }

  /** @param {Vector} pixels */
  pan(pixels) {
    this.#orbit.pan(pixels);
    this.hold();
  }

  /** @param {Vector} pixels */
  drag(pixels) {
    this.#orbit.turn(pixels);
  }

  /** @param {number} factor */
  zoom(factor) {
    const { distance, target } = this.#orbit;
    const nearest = Math.max(4, ...target.map((at) => Math.abs(at) * 2 ** -42)); // any nearer, and places would be rounded
    this.#orbit.distance = clamp(distance / factor, nearest, Math.max(1e7, distance, 1e4 * this.#wholeShrink));
    this.#fitted = false;
  }

  /** The site on the slicing plane, or else the first cell, under a pixel. @param {Vector} pixel */
  siteAt(pixel) {
    const { eye, ray } = this.sight(pixel);
    if (!this.#model.sliced) return this.#cells && firstHit(this.#cells, eye, ray);
    return this.siteInLayer(pixel, this.#model.choices.normal, this.#model.choices.level);
  }

  /** The line of sight through a pixel. @param {Vector} pixel */
  sight(pixel) {
    return { eye: this.#orbit.eye, ray: this.#orbit.ray(pixel) };
  }

  /**
   * The site under a pixel in one layer, unless that is seen edge on or from behind.
   * @param {Vector} pixel
   * @param {number} normal
   * @param {number} level
   */
  siteInLayer(pixel, normal, level) {
    const { eye, ray } = this.sight(pixel);
    const distance = (level + 0.5 - eye[normal]) / ray[normal];
    const visible = distance > 0 && distance < 8 * this.#orbit.distance;
    return visible ? add(eye, ray, distance).map(Math.floor).with(normal, level) : null;
  }

  /** @param {Vector} site */
  occupied(site) {
    return this.#cells?.has(site) ?? false;
  }

  /** @param {Vector} point */
  project(point) {
    return this.#orbit.project(point);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Vector} start
   * @param {Vector} size
   */
  trace(pen, start, size) {
    const corners = Array.from({ length: 8 }, (_, bits) =>
      this.project(start.map((at, axis) => at + ((bits >> axis) & 1) * size[axis])),
    );
    corners.forEach((from, bits) => {
      for (const to of [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => corners[bits | bit])) {
        if (!from || !to) continue;
        pen.moveTo(from[0], from[1]);
        pen.lineTo(to[0], to[1]);
      }
    });
  }

  reveal() {}

  /** @param {Vector} site */
  approach(site) {
    Object.assign(this.#orbit, { target: middle(site), distance: Orbit.distanceFor(OBJECT_REACH) });
    this.#followed = { centre: middle(site), radius: 0 };
    this.#fitted = false;
  }

  /**
   * @param {number} density device pixels to a CSS pixel
   * @returns {boolean} whether it is still moving
   */
  draw(density) {
    const cells = this.#accept();
    if (!cells) return false;
    const moving = this.#look(cells) && this.#follow();
    const { choices, sliced, palette, theme, backdrop } = this.#model;
    const { shades } = cells.frame.picture;
    const { eye, distance, focus, uniforms } = this.#orbit;
    const normal = [0, 0, 0].with(choices.normal, Number(sliced));
    const kept = Math.floor((choices.level - cells.start[choices.normal]) / cells.shrink) + 1;
    const lengths = {
      ...uniforms,
      corner: subtract(cells.start, eye),
      low: cells.low,
      high: sliced
        ? cells.high.with(choices.normal, clamp(kept, cells.low[choices.normal], cells.high[choices.normal]))
        : cells.high,
      cell: cells.shrink,
      cut: [...normal, sliced ? (choices.level + 1 - eye[choices.normal]) / cells.shrink : 1],
      focus: focus * density,
      fog: [0.8 * distance, 1.5 * distance],
      anchor: subtract(this.#colouring.anchor, eye),
      span: this.#colouring.span,
      tint: choices.colour ? TINTS[shades.length ? "state" : choices.tint] : 0,
      "shades[0]": (shades.length ? shades : [0]).flatMap((kind) =>
        (palette[kind] ?? palette[1]).map((value) => value / 255),
      ),
      backdrop,
      "stops[0]": theme?.ramp.flat().map((value) => value / 255) ?? RAMP,
      shaded: shades.length > 0,
      plain: palette[1].map((value) => value / 255),
    };
    this.#painter.cells(cells, inElements(lengths, cells.shrink));
    this.#drawGuides(cells.shrink);
    return moving;
  }

  /** Take in the newest frame. The first of a run sets the camera. */
  #accept() {
    const { frame } = this.#model;
    if (!frame || frame === this.#cells?.frame) return this.#cells;
    const first = !this.#cells || (this.#awaitingWhole && frame.whole);
    if (frame.whole) this.#wholeShrink = frame.picture.shrink;
    this.#cells = new SolidCells(frame, this.#cells);
    if (first) {
      this.fit();
      const level = Math.floor(this.#orbit.target[this.#model.choices.normal]);
      const population = frame.counts.reduce((total, count) => total + count);
      this.#model.choose({ follow: population > 0 && population <= FOLLOWED_AT_ONCE, level });
    }
    return this.#cells;
  }

  /**
   * Close to an endless world that is too large to show cell by cell, ask for just what is round the camera.
   * @param {SolidCells} cells
   * @returns {boolean} whether they are of the kind asked for
   */
  #look(cells) {
    const { state, link } = this.#model;
    const { target, distance } = this.#orbit;
    const shrink = 2 ** Math.max(0, Math.ceil(Math.log2(distance / WINDOW)));
    const close =
      state.can_leap && state.edges.includes("unbounded") && !this.#awaitingWhole && shrink < this.#wholeShrink;
    const start = target.map((at) => (Math.round(at / shrink / LATTICE) * LATTICE - WINDOW / 2) * shrink);
    const looking = close ? `${start} ${shrink}` : WHOLE;
    if (looking !== this.#looking)
      link.send(
        close ? { type: "look", start, size: start.map(() => WINDOW * shrink), shrink } : { type: "look_whole" },
      );
    this.#looking = looking;
    if (close) [this.#fitted, this.#colouring] = [false, { anchor: target, span: distance / 2.65 }];
    return cells.frame.whole !== close;
  }

  /** Ease toward the followed object. Returns whether there is further to go. */
  #follow() {
    const [orbit, share] = [this.#orbit, this.#easing.share()];
    if (!this.#model.choices.follow || !this.#cells) {
      this.#followed = { centre: orbit.target, radius: 0 };
      return this.#fitted && this.#backAway(share);
    }
    const reach = OBJECT_REACH + (this.#fitted ? 2 * this.#followed.radius : 0);
    this.#followed = objectNear(this.#cells, this.#followed.centre, reach, this.#model.state) ?? this.#followed;
    const gap = subtract(this.#followed.centre, orbit.target);
    const room = this.#fitted ? Math.max(0, Orbit.distanceFor(1.2 * this.#followed.radius) - orbit.distance) : 0;
    const lag = Math.hypot(...gap);
    // However fast the object flies, and across a seam, it never gets out of sight.
    orbit.target = add(orbit.target, gap, Math.max(share, 1 - orbit.distance / 10 / lag));
    orbit.distance += share * room;
    this.#colouring = { anchor: this.#followed.centre, span: Math.max(4, orbit.distance / 5) };
    return lag + room > 0.05;
  }

  /** Keep a growing pattern in view, but not a glider that leaves it. @param {number} share */
  #backAway(share) {
    const { size } = this.#cells?.region ?? this.#model.state.window;
    const wanted = Math.min(Orbit.distanceFor(Math.hypot(...size) / 2), this.#furthest);
    const room = Math.max(0, wanted - this.#orbit.distance);
    this.#orbit.distance += share * room;
    if (room) this.#colouring.span = this.#orbit.distance / 2.65;
    return room > 0.002 * wanted;
  }

  /** @param {number} shrink */
  #drawGuides(shrink) {
    const { state, choices, sliced } = this.#model;
    const { eye, target, distance, uniforms } = this.#orbit;
    const finite = !state.edges.includes("unbounded");
    if (finite)
      this.#painter.box(inElements({ ...uniforms, corner: subtract([0, 0, 0], eye), extent: state.size }, shrink));

    const normal = sliced ? choices.normal : 2;
    const spacing = sliced ? 1 : 2 ** Math.max(1, Math.round(Math.log2(distance / 20)));
    const reach = spacing * Math.ceil(distance / spacing);
    const start = finite ? [0, 0, 0] : target.map((at) => spacing * Math.round(at / spacing) - reach);
    const size = finite ? state.size : [2 * reach, 2 * reach, 2 * reach];
    const [across, along] = [1, 2].map((turn) => size.map((side, axis) => (axis === (normal + turn) % 3 ? side : 0)));
    const floor = finite ? 0 : Math.min(this.#cells?.region.start[2] ?? 0, target[2] - distance / 6);
    const sheet = {
      ...uniforms,
      corner: subtract(start.with(normal, sliced ? choices.level + 0.5 : floor), eye),
      across,
      along,
      spacing,
      ink: sliced ? [0.55, 0.91, 0.71, 0.22] : [0.55, 0.8, 0.8, 0.13],
      wash: sliced ? 0.06 : 0.025,
      fading: !finite,
    };
    this.#painter.sheet(inElements(sheet, shrink));
  }
}
