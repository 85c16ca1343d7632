/** The cells of a 3D frame, as a list or a packed volume, with the shade of each or how long it has been seen alive. */

/** @import { Shot } from "../../link.js" */
/** @import { Vector } from "../vectors.js" */
import { add, subtract } from "../vectors.js";

/** Coordinates wrap at 2¹⁷ so that the key is exact; cells that collide only share an age. @param {Vector} site */
const keyOf = ([x, y, z]) => ((z & 0x1ffff) * 0x20000 + (y & 0x1ffff)) * 0x20000 + (x & 0x1ffff);

export class SolidCells {
  /** @type {Shot} */
  frame;
  /** x, y, z from `start`, and shade or else age from 0 to 1, for each listed cell. */
  instances = new Float32Array();
  /**
   * Each word holds eight cells along x. Its byte n has bit n of their shades or else those that were alive in all of
   * the last n + 1 frames.
   */
  volume = new Uint32Array();
  /** The occupied box, in elements from `start`. */
  low = [0, 0, 0];
  high = [0, 0, 0];
  /** The step at which each listed cell was first seen. @type {Map<number, number>} */
  #births = new Map();

  /**
   * @param {Shot} frame
   * @param {SolidCells | null} former
   */
  constructor(frame, former) {
    this.frame = frame;
    this.start = frame.picture.start;
    this.shrink = frame.picture.shrink;
    this.listed = frame.picture.form === "points";
    const past = former && former.frame.steps <= frame.steps && former.listed === this.listed ? former : null;
    if (this.listed) this.#list(past);
    else this.#pack(past);
  }

  /** The occupied box in world coordinates. */
  get region() {
    return {
      start: add(this.start, this.low, this.shrink),
      size: add([0, 0, 0], subtract(this.high, this.low), this.shrink),
    };
  }

  /** @param {Vector} site */
  has(site) {
    const at = subtract(site, this.start).map((value) => Math.floor(value / this.shrink));
    if (at.some((value, axis) => value < this.low[axis] || value >= this.high[axis])) return false;
    if (this.listed) return this.#births.has(keyOf(site));
    const [width, height] = this.frame.picture.shape;
    const word = this.volume[(at[2] * height + at[1]) * Math.ceil(width / 8) + (at[0] >> 3)];
    return Boolean((word >> (at[0] & 7)) & 0x01010101);
  }

  /** @param {SolidCells | null} past */
  #list(past) {
    const { data, steps, picture } = this.frame;
    const points = new Int32Array(data.buffer, data.byteOffset, data.length / 4);
    const [left, top, bottom] = this.start;
    const numbers = picture.shades.length ? 4 : 3;
    this.instances = new Float32Array((points.length / numbers) * 4);
    for (let from = 0, to = 0; from < points.length; from += numbers, to += 4) {
      const key = keyOf([left + points[from], top + points[from + 1], bottom + points[from + 2]]);
      const birth = (past && past.#births.get(key)) ?? steps;
      this.#births.set(key, birth);
      for (let axis = 0; axis < 3; axis++) this.instances[to + axis] = points[from + axis];
      this.instances[to + 3] = numbers === 4 ? points[from + 3] : 1 - 0.6 ** (steps - birth);
    }
    this.high = [...picture.shape];
  }

  /** @param {SolidCells | null} past */
  #pack(past) {
    const { data, steps, picture } = this.frame;
    const [width, height, depth] = picture.shape;
    const aligned = past && JSON.stringify(past.frame.picture) === JSON.stringify(picture);
    const shaded = picture.shades.length > 0;
    const given = shaded && new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
    const volume = given || (aligned ? past.volume : new Uint32Array(data.length));
    const shift = aligned && past.frame.steps === steps ? 0 : 8;
    const columns = Math.ceil(width / 8);
    const [low, high] = [
      [width, height, depth],
      [0, 0, 0],
    ];
    const across = new Uint32Array(columns);
    for (let z = 0, index = 0; z < depth; z++) {
      for (let y = 0; y < height; y++) {
        let any = 0;
        for (let column = 0; column < columns; column++, index++) {
          if (!shaded) volume[index] = ((volume[index] << shift) | 0xff) & Math.imul(data[index], 0x01010101);
          across[column] |= volume[index];
          any |= volume[index];
        }
        if (!any) continue;
        low[1] = Math.min(low[1], y);
        low[2] = Math.min(low[2], z);
        high[1] = Math.max(high[1], y + 1);
        high[2] = z + 1;
      }
    }
    low[0] = 8 * across.findIndex(Boolean);
    high[0] = Math.min(width, 8 * across.findLastIndex(Boolean) + 8);
    Object.assign(this, { volume, low, high });
  }
}
