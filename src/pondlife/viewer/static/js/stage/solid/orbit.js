/** A perspective camera that circles a point. z is up; seen from above, x runs right and y down, as in 2D. */

/** @import { Vector } from "../vectors.js" */
import { add, clamp, dot, subtract } from "../vectors.js";

const FOCAL = 2.9;

export class Orbit {
  target = [0, 0, 0];
  distance = 40;
  yaw = 0.62;
  pitch = 0.46;
  #canvas;

  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  get axes() {
    const [sinYaw, cosYaw, sinPitch, cosPitch] = [this.yaw, this.pitch].flatMap((at) => [Math.sin(at), Math.cos(at)]);
    return {
      right: [cosYaw, -sinYaw, 0],
      up: [-sinYaw * sinPitch, -cosYaw * sinPitch, cosPitch],
      forward: [-sinYaw * cosPitch, -cosYaw * cosPitch, -sinPitch],
    };
  }

  get eye() {
    return add(this.target, this.axes.forward, -this.distance);
  }

  /** CSS pixels to a cell at a distance of one. */
  get focus() {
    return (FOCAL * Math.min(this.#canvas.clientWidth, this.#canvas.clientHeight)) / 2;
  }

  get pixels() {
    return [this.#canvas.clientWidth, this.#canvas.clientHeight];
  }

  get uniforms() {
    const lens = [this.#canvas.clientWidth, this.#canvas.clientHeight].map((side) => (2 * this.focus) / side);
    return { ...this.axes, lens, depths: [this.distance / 40, this.distance * 40 + 2000] };
  }

  /** The distance from which a ball just fills the view. @param {number} radius */
  static distanceFor(radius) {
    return radius * Math.hypot(FOCAL, 1);
  }

  /** @param {Vector} pixels */
  turn([across, down]) {
    this.yaw -= across / 160;
    this.pitch = clamp(this.pitch + down / 160, -1.55, 1.55);
  }

  /** @param {Vector} pixels */
  pan([across, down]) {
    const cells = this.distance / this.focus;
    this.target = add(add(this.target, this.axes.right, -across * cells), this.axes.up, down * cells);
  }

  /** Where a point is on screen; null if it is behind the eye. @param {Vector} point */
  project(point) {
    const { right, up, forward } = this.axes;
    const offset = subtract(point, this.eye);
    const scale = this.focus / dot(offset, forward);
    if (scale <= 0) return null;
    return [
      this.#canvas.clientWidth / 2 + scale * dot(offset, right),
      this.#canvas.clientHeight / 2 - scale * dot(offset, up),
    ];
  }

  /** The direction from the eye through a pixel. @param {Vector} pixel */
  ray([x, y]) {
    const { right, up, forward } = this.axes;
    const sideways = add(forward, right, (x - this.#canvas.clientWidth / 2) / this.focus);
    return add(sideways, up, (this.#canvas.clientHeight / 2 - y) / this.focus).map((value) => value || 1e-9);
  }
}
