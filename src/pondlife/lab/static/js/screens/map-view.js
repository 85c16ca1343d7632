/** Which part of a grid a canvas shows. The grid may have millions of rows and columns. Pairs are across, then down. */

import { clamp } from "../../../../viewer/static/js/stage/vectors.js";

const FITTED_SIDE = 36; // the most that a square takes before any zoom
const LARGEST_SIDE = 72;
const ROW_HEIGHT = 9; // the least, while the rows fit in the tallest map
const TALLEST = 360;

export class MapView {
  counts = [1, 1];
  size = [1, 1];
  #zoom = 1;
  /** The place on the grid at the canvas's corner. */
  #corner = [0, 0];

  /**
   * @param {number[]} counts of columns and rows
   * @param {number} width
   */
  resize(counts, width) {
    if (String(counts) !== String(this.counts)) this.#zoom = 1;
    const side = clamp((1.25 * width) / counts[0], ROW_HEIGHT, FITTED_SIDE);
    [this.counts, this.size] = [counts, [width, Math.min(TALLEST, Math.ceil(side * counts[1]))]];
    this.pan([0, 0]);
  }

  get #fitted() {
    return this.size.map((length, axis) => Math.min(FITTED_SIDE, length / this.counts[axis]));
  }

  /** A square's sides, in pixels. */
  get sides() {
    return this.#fitted.map((side, axis) => Math.min(side * this.#zoom, LARGEST_SIDE, this.size[axis]));
  }

  get zoomed() {
    return this.#zoom > 1;
  }

  /** Where the corner of a square lies on the canvas. @param {number[]} place */
  pixelOf(place) {
    const { sides } = this;
    return place.map((at, axis) => (at - this.#corner[axis]) * sides[axis]);
  }

  /** @param {number[]} pixel */
  placeAt(pixel) {
    const { sides } = this;
    return pixel.map((at, axis) => this.#corner[axis] + at / sides[axis]);
  }

  /** @param {number[]} pixels */
  pan(pixels) {
    const { sides } = this;
    this.#corner = this.#corner.map((at, axis) =>
      clamp(at - pixels[axis] / sides[axis], 0, Math.max(0, this.counts[axis] - this.size[axis] / sides[axis])),
    );
  }

  /**
   * @param {number} factor 0 fits the whole grid
   * @param {number[]} pixel which keeps its place
   */
  zoom(factor, pixel = this.size.map((length) => length / 2)) {
    const place = this.placeAt(pixel);
    this.#zoom = clamp(this.#zoom * factor, 1, LARGEST_SIDE / Math.min(...this.#fitted));
    const moved = this.pixelOf(place);
    this.pan(pixel.map((at, axis) => at - moved[axis]));
  }

  /** Pan by as little as brings a square wholly into view. @param {number[]} place */
  reveal(place) {
    const { sides } = this;
    this.pan(this.pixelOf(place).map((at, axis) => clamp(at, 0, this.size[axis] - sides[axis]) - at));
  }
}
