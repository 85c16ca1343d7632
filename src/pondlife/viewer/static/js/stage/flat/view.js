/** A camera on a flat world. It tells the source which cells it needs. */

/** @import { Shot } from "../../link.js" */
/** @import { Model } from "../../model.js" */
/** @import { Aim, Region } from "../../wire.js" */
/** @import { Vector } from "../vectors.js" */
import { power } from "../../ui/figures.js";
import { Easing } from "../easing.js";
import { FlatPainter } from "./painter.js";
import { cellsBetween, objectNear } from "./queries.js";
import { isSpeck } from "../jumps.js";
import { add, clamp, middle, subtract } from "../vectors.js";

const CLOSEST = 96;
const FURTHEST = 2 ** -340;
const ROOM = 2 ** 36; // cells to a pixel at the furthest, while the world is smaller than that
const EXACT_PIXELS = 2 ** 52; // from the origin; further out, a number could not tell one pixel from the next
const HEADING_WIDTH = 290; // a framed world moves right to clear the heading, as far as the tools let it
const TOOLS_WIDTH = 72;
const ROUNDED_FROM = 5;
const PATTERN_SHARE = 0.7; // of the window, for a pattern in unbounded space
const MOST_LAG = 0.25; // of the way to the window's edge, for what is followed
const DARKEST_PAPER = [0.035, 0.06, 0.068]; // so that a world stands out from what lies around it
const WHOLE = "whole";
const SENT_WHOLE = 1024 * 1024;
const MOST_ELEMENTS = 4_000_000;
const LONGEST_TEXTURE = 4096;

/** The largest scale at a place. @param {Vector} place */
function closestAt(place) {
  return Math.min(CLOSEST, 2 ** Math.floor(Math.log2(EXACT_PIXELS / Math.max(...place.map(Math.abs)))));
}

export class FlatView {
  centre = [0, 0];
  /** CSS pixels to a cell. */
  scale = 1;
  /** What stays framed as the window changes, until the user moves the camera. @type {Region | null} */
  #framed = null;
  /** Where the followed object is; null while the whole pattern is followed. @type {Vector | null} */
  #followed = null;
  /** The frame in which it was last looked for. @type {Shot | null} */
  #searched = null;
  #lost = false;
  #easing = new Easing();
  #looking = "";
  #model;
  #canvas;
  #painter;

  /**
   * @param {Model} model
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} gl
   */
  constructor(model, canvas, gl) {
    this.#model = model;
    this.#canvas = canvas;
    this.#painter = new FlatPainter(gl);
  }

  get #half() {
    return [this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2];
  }

  get #unbounded() {
    return this.#model.state.edges.includes("unbounded");
  }

  /** The corners of what is on screen. */
  get #visible() {
    return [-1, 1].map((side) => add(this.centre, this.#half, side / this.scale));
  }

  get zoomLabel() {
    if (this.scale < 1e-5) return `1:${power(2, Math.round(-Math.log2(this.scale)))}`;
    return this.scale >= 1
      ? `${+this.scale.toPrecision(2)}×`
      : `1:${(+(1 / this.scale).toPrecision(2)).toLocaleString("en")}`;
  }

  /** Frame a new opening. */
  begin() {
    this.#framed = this.#model.state.window;
    this.forget();
    this.hold();
  }

  /** The source no longer knows what is on screen. */
  forget() {
    this.#looking = "";
  }

  async fit() {
    const reply = await this.#model.link.ask({ type: "measure" }).catch(this.#model.toasts.complain);
    this.#framed = reply?.region ?? this.#framed;
    if (this.#unbounded) this.#followed = null;
    else this.hold();
  }

  /** Frame part of what is framed. @param {Aim} aim */
  aim({ zoom, target }) {
    const { start, size } = this.#model.state.window;
    const part = add([0, 0], size, 1 / zoom);
    this.#framed = { start: add(target ?? add(start, size, 0.5), part, -0.5), size: part };
  }

  /** A flat world is seen from straight above. */
  spin() {}

  /** What is on screen, in the options of a picture. */
  get look() {
    const { size, edges } = this.#model.state;
    const box = this.#visible.map((corner, end) =>
      corner
        .map((at, axis) => (edges[axis] === "unbounded" ? at : clamp(at, 0, size[axis])))
        .map(end ? Math.ceil : Math.floor),
    );
    return { box, follow: this.#model.choices.follow ? (this.#followed ?? "all") : undefined };
  }

  /** After a jump, frame the cells again if they are out of sight or have shrunk to a speck. */
  async recover() {
    const { frame, link } = this.#model;
    const [low, high] = this.#visible;
    if (!frame || cellsBetween(frame, low, high).next().done) return this.fit();
    if (!this.#unbounded || !isSpeck([1], this.scale)) return undefined;
    const reply = await link.ask({ type: "measure" }).catch(() => null);
    return reply?.region && isSpeck(reply.region.size, this.scale) ? this.fit() : undefined;
  }

  /** Stop the camera moving by itself. */
  hold() {
    if (this.#model.choices.follow) this.#model.choose({ follow: false });
  }

  /** Choose what to follow: the object at a site, or else all that there is. @param {Vector | null} site */
  chase(site) {
    this.#followed = site ? middle(site) : this.#unbounded ? null : this.centre;
    this.#searched = null;
  }

  /** @param {Vector} pixels */
  pan(pixels) {
    this.centre = add(this.centre, pixels, -1 / this.scale);
    this.#framed = null;
    this.hold();
  }

  /** @param {Vector} pixels */
  drag(pixels) {
    this.pan(pixels);
  }

  /**
   * @param {number} factor
   * @param {Vector} [pixel] stays where it is
   */
  zoom(factor, pixel = this.#half) {
    const { state, frame, toasts } = this.#model;
    const reach = Math.max(ROOM, frame?.end ?? 0, ...[...state.window.start, ...state.window.size].map(Math.abs));
    const furthest = this.#unbounded ? Math.min(this.scale, 1 / reach) : 80 / Math.max(80, ...state.size);
    const fixed = this.#place(pixel);
    const [former, closest] = [this.scale, closestAt(fixed)];
    this.scale = clamp(this.scale * factor, Math.max(FURTHEST, furthest), closest);
    if (closest < CLOSEST && former < closest && this.scale === closest)
      toasts.note("This far from the origin, the camera goes no closer.");
    this.#framed = null;
    if (!this.#model.choices.follow) this.centre = add(fixed, subtract(pixel, this.#half), -1 / this.scale);
    // Closer than the whole pattern allows, the camera takes up the object that it was turned on.
    else if (!this.#followed && this.scale > this.#largestScale(this.#pattern.size)) this.#followed = fixed;
  }

  /** @param {Vector} pixel */
  siteAt(pixel) {
    return this.#place(pixel).map(Math.floor);
  }

  get centreSite() {
    return (this.#framed ? add(this.#framed.start, this.#framed.size, 0.5) : this.centre).map(
      (at) => Math.ceil(at) - 1,
    );
  }

  /** @param {Vector} site */
  occupied(site) {
    if (!this.#model.frame) return false;
    const { picture, data } = this.#model.frame;
    const [x, y] = subtract(site, picture.start);
    return picture.shrink === 1 && x >= 0 && x < picture.shape[0] && data[y * picture.shape[0] + x] > 0;
  }

  /** @param {Vector} point */
  project(point) {
    return add(this.#half, subtract(point, this.centre), this.scale);
  }

  /**
   * Add the outline of a box of cells to a path.
   * @param {CanvasRenderingContext2D} pen
   * @param {Vector} start
   * @param {Vector} size
   */
  trace(pen, start, size) {
    const [x, y] = this.project(start);
    const grow = this.scale < 6 ? 2 : 0;
    const [width, height] = size.map((side) => side * this.scale + 2 * grow);
    pen.roundRect(x - grow, y - grow, width, height, 0.22 * this.scale);
  }

  /** Bring a site on screen. @param {Vector} site */
  reveal(site) {
    const offset = subtract(this.project(middle(site)), this.#half);
    if (offset.some((value, axis) => Math.abs(value) > this.#half[axis] - 8)) this.pan(offset.map((value) => -value));
  }

  /** @param {Vector} site */
  approach(site) {
    [this.centre, this.#framed] = [middle(site), null];
    this.zoom(Math.max(1, 32 / this.scale));
    this.chase(site);
  }

  /**
   * @param {number} density device pixels to a CSS pixel
   * @returns {boolean} whether it is still moving
   */
  draw(density) {
    const { frame, state, palette, choices, theme, backdrop } = this.#model;
    this.#settle();
    const moving = this.#follow();
    this.#look();
    if (!frame) return false;
    const { start, shrink } = frame.picture;
    const edge = (/** @type {Vector} */ corner, /** @type {number} */ far) =>
      this.project(corner).map((value, axis) =>
        state.edges[axis] === "unbounded" ? far : Math.round(value * density),
      );
    this.#painter.paint(frame, palette, {
      zoom: this.scale * shrink * density,
      origin: this.project(start).map((value) => -Math.round(value * density) / (this.scale * shrink * density)),
      world: [...edge([0, 0], -1e6), ...edge(state.size, 1e6)],
      rounded: this.scale >= ROUNDED_FROM,
      backdrop,
      paper: theme ? backdrop : palette[0].map((value, channel) => Math.max(value / 255, DARKEST_PAPER[channel])),
      glow: choices.glow && !theme?.light ? 0.3 : 0,
      lines: shrink === 1 ? clamp((this.scale - 7) / 7, 0, 1) : 0,
    });
    return moving;
  }

  /** @param {Vector} pixel */
  #place(pixel) {
    return add(this.centre, subtract(pixel, this.#half), 1 / this.scale);
  }

  /** Keep what is framed in the frame, and a finite world within reach. */
  #settle() {
    const { size, edges } = this.#model.state;
    if (this.#framed) this.#frame(this.#framed);
    this.centre = this.centre.map((at, axis) =>
      edges[axis] === "unbounded" ? clamp(at, -64 / FURTHEST, 64 / FURTHEST) : clamp(at, 0, size[axis]),
    );
    this.scale = Math.min(this.scale, closestAt(this.centre));
  }

  /** While the whole pattern is followed, each frame's picture is just that. */
  get #pattern() {
    const picture = this.#model.frame?.picture;
    return picture
      ? { start: picture.start, size: add([0, 0], picture.shape, picture.shrink) }
      : this.#model.state.window;
  }

  /** Ease toward what is followed. Returns whether there is further to go. */
  #follow() {
    const { frame, state, choices } = this.#model;
    const share = this.#easing.share();
    if (!choices.follow || !frame?.counts.some(Boolean)) return false;
    if (this.#followed && frame !== this.#searched) {
      const wraps = state.size.map((side, axis) => (state.edges[axis] === "torus" ? side : 0));
      const found = objectNear(frame, this.#followed, wraps);
      // Lost in a finite world, it has crossed a seam. In an unbounded one it is too fast to follow by itself.
      this.#followed = found ?? (this.#unbounded ? null : this.#followed);
      this.#lost = !found;
      this.#searched = frame;
    }
    if (!this.#followed && !frame.whole) return false;
    const { start, size } = this.#pattern;
    if (!this.#followed) this.scale = clamp(this.#largestScale(size), FURTHEST, this.scale);
    const gap = subtract(this.#followed ?? add(start, size, 0.5), this.centre);
    const lag = Math.hypot(...gap) * this.scale;
    // However fast it flies, it never gets out of sight.
    this.centre = add(this.centre, gap, Math.max(share, 1 - (MOST_LAG * Math.min(...this.#half)) / lag));
    this.#framed = null;
    return lag > 1;
  }

  /** The scale at which a pattern or world just fits. @param {Vector} size */
  #largestScale(size) {
    const room = this.#half.map(
      (half) => 2 * (half - (this.#model.overlaid ? 20 : 8)) * (this.#unbounded ? PATTERN_SHARE : 1),
    );
    return Math.min(...size.map((side, axis) => room[axis] / side));
  }

  /** @param {Region} region */
  #frame({ start, size }) {
    const unbounded = this.#unbounded;
    const largest = Math.min(unbounded ? this.#model.closestFit : CLOSEST, this.#largestScale(size));
    // Whole pixels give every cell the same size, which is worth a slightly smaller picture.
    const even = Math.floor(largest * devicePixelRatio) / devicePixelRatio;
    this.scale = Math.max(FURTHEST, even > (even >= ROUNDED_FROM ? 0.84 : 0.94) * largest ? even : largest);
    const spare = this.#half[0] - (size[0] * this.scale) / 2;
    const aside =
      !this.#model.overlaid || unbounded ? 0 : clamp(HEADING_WIDTH - spare, 0, Math.max(0, spare - TOOLS_WIDTH));
    this.centre = add(add(start, size, 0.5), [aside, 0], -1 / this.scale);
  }

  /** Ask for what is on screen and a margin, on a coarse lattice so that a small move asks for nothing new. */
  #look() {
    const { size, edges } = this.#model.state;
    const small = !this.#unbounded && size[0] * size[1] <= SENT_WHOLE;
    const sharp = small && Math.max(...size) ** 2 <= SENT_WHOLE;
    if (this.#model.choices.follow && (!this.#followed || this.#lost || sharp)) {
      if (this.#looking !== WHOLE) this.#model.link.send({ type: "look_whole" });
      this.#looking = WHOLE;
      return;
    }
    for (let shrink = 2 ** Math.max(0, Math.ceil(-Math.log2(this.scale * (small ? 3 : 1)))); ; shrink *= 2) {
      const lattice = 32 * shrink;
      const [low, high] = [-1, 1].map((side) =>
        this.centre.map((at, axis) => {
          const end = (Math.round((at + (side * 1.1 * this.#half[axis]) / this.scale) / lattice) + side) * lattice;
          return edges[axis] === "unbounded" ? end : clamp(end, 0, size[axis]);
        }),
      );
      const [width, height] = subtract(high, low);
      if (width * height > MOST_ELEMENTS * shrink ** 2 || Math.max(width, height) > LONGEST_TEXTURE * shrink) continue;
      const looking = `${low} ${high} ${shrink}`;
      if (looking !== this.#looking) this.#model.link.send({ type: "look", start: low, size: [width, height], shrink });
      this.#looking = looking;
      return;
    }
  }
}
