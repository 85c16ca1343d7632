/** Unpacks the frames of a recording. `viewer/recorded/coding.py` describes the packing, which knows no rule. */

/** @import { Picture, State, Still, Streams } from "../wire.js" */
/**
 * A frame's elements: all of them in row-major order, or the places and values of those that are not empty.
 * @typedef {{ grid: Uint8Array } | { places: Float64Array, values: Uint8Array }} Elements
 */

const OTHER = 32;
const TALLIES = 1024;
const SUREST = 7;
const KEPT_BYTES = 64 << 20;

/** @param {string} text deflated bytes, in base64 */
export async function unpack(text) {
  const spelt = atob(text);
  const bytes = new Uint8Array(spelt.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = spelt.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export class Frames {
  /** Where each frame begins among the gaps and among the values. @type {number[][]} */
  #starts = [];
  /** The frames unpacked since the last key frame, as far as there is room. @type {Map<number, Uint8Array>} */
  #grids = new Map();
  /** The frame that the votes have reached. */
  #reached = -1;
  #votes = new Uint8Array(2 * 256 * TALLIES);
  #tallies = [new Uint16Array(), new Uint16Array()];
  #states;
  #gaps;
  #values;

  /**
   * @param {Streams} streams
   * @param {State[]} states
   */
  static async open(streams, states) {
    const [text, gaps, values] = await Promise.all([streams.stills, streams.gaps, streams.values].map(unpack));
    const lines = new TextDecoder().decode(text).trimEnd().split("\n");
    return new Frames(
      lines.map((line) => JSON.parse(line)),
      states,
      gaps,
      values,
    );
  }

  /**
   * @param {Still[]} stills
   * @param {State[]} states
   * @param {Uint8Array} gaps
   * @param {Uint8Array} values
   */
  constructor(stills, states, gaps, values) {
    this.stills = stills;
    this.#states = states;
    this.#gaps = gaps;
    this.#values = values;
    let [gap, value] = [0, 0];
    for (const { changes } of stills) {
      this.#starts.push([gap, value]);
      for (let left = changes; left > 0; gap++) if (gaps[gap] < 128) left--;
      value += changes;
    }
  }

  /**
   * @param {number} index
   * @returns {Elements}
   */
  at(index) {
    if (!this.stills[index].predicted) return this.#listed(index);
    const kept = this.#grids.get(index);
    if (kept) return { grid: kept };
    let key = index;
    while (this.stills[key].predicted) key--;
    if (this.#reached < key || this.#reached > index) {
      this.#grids.clear();
      this.#votes.fill(0);
      this.#keep(key, this.#filled(key));
    }
    while (this.#reached < index) this.#keep(this.#reached + 1, this.#predict(this.#reached + 1));
    return this.at(index);
  }

  /**
   * @param {number} index
   * @param {Uint8Array} grid
   */
  #keep(index, grid) {
    this.#reached = index;
    this.#grids.set(index, grid);
    this.#grids.delete(index - Math.ceil(KEPT_BYTES / grid.length));
  }

  /** @param {number} index */
  #listed(index) {
    const [{ changes }, gaps] = [this.stills[index], this.#gaps];
    const [first, value] = this.#starts[index];
    const places = new Float64Array(changes);
    for (let count = 0, at = first, place = 0; count < changes; count++) {
      for (let unit = 1, byte = 128; byte >= 128; unit *= 128) {
        byte = gaps[at++];
        place += (byte & 127) * unit;
      }
      places[count] = place++;
    }
    return { places, values: this.#values.subarray(value, value + changes) };
  }

  /** What is listed for a frame, as a grid. @param {number} index */
  #filled(index) {
    const grid = new Uint8Array(this.stills[index].picture.shape.reduce((volume, side) => volume * side));
    const { places, values } = this.#listed(index);
    for (let count = 0; count < places.length; count++) grid[places[count]] = values[count];
    return grid;
  }

  /** @param {number} index of the frame after the one reached */
  #predict(index) {
    const [{ picture, state }, votes, grid] = [this.stills[index], this.#votes, this.#filled(index)];
    const before = moved(
      /** @type {Uint8Array} */ (this.#grids.get(index - 1)),
      this.stills[index - 1].picture,
      picture,
    );
    const tallies = this.#tally(before, picture.shape, this.#states[state].edges);
    for (let place = 0; place < grid.length; place++) {
      const context = 2 * (before[place] * TALLIES + tallies[place]);
      const change = grid[place] ^ votes[context];
      if (!grid[place]) {
        if (votes[context + 1] < SUREST) votes[context + 1]++;
      } else if (votes[context + 1]) votes[context + 1]--;
      else votes[context] = change;
      grid[place] = before[place] ^ change;
    }
    return grid;
  }

  /**
   * @param {Uint8Array} grid
   * @param {number[]} shape
   * @param {string[]} edges
   */
  #tally(grid, shape, edges) {
    if (this.#tallies[0].length !== grid.length) this.#tallies = [0, 1].map(() => new Uint16Array(grid.length));
    let [from, to] = this.#tallies;
    for (let place = 0; place < grid.length; place++) from[place] = grid[place] > 1 ? OTHER : grid[place];
    for (let axis = 0, stride = 1; axis < shape.length; stride *= shape[axis++]) {
      sumAlong(from, to, stride, stride * shape[axis], edges[axis] === "torus");
      [from, to] = [to, from];
    }
    return from;
  }
}

/**
 * Add to each element the two beside it along one axis.
 * @param {Uint16Array} from
 * @param {Uint16Array} to
 * @param {number} stride between those
 * @param {number} span of the whole axis
 * @param {boolean} wraps
 */
function sumAlong(from, to, stride, span, wraps) {
  for (let first = 0; first < from.length; first += span) {
    const last = first + span - stride;
    for (let place = first; place < first + span; place++) {
      const before = place >= first + stride ? from[place - stride] : wraps ? from[place + span - stride] : 0;
      const after = place < last ? from[place + stride] : wraps ? from[place - span + stride] : 0;
      to[place] = before + from[place] + after;
    }
  }
}

/**
 * A grid in the box of another picture.
 * @param {Uint8Array} grid
 * @param {Picture} old
 * @param {Picture} wanted
 */
function moved(grid, old, wanted) {
  if (`${old.start} ${old.shape}` === `${wanted.start} ${wanted.shape}`) return grid;
  const [x, y, z = 0] = wanted.start.map((at, axis) => (at - old.start[axis]) / old.shrink);
  const [[width, height, depth = 1], [across, down, deep = 1]] = [wanted.shape, old.shape];
  const result = new Uint8Array(width * height * depth);
  const [left, right] = [Math.max(0, x), Math.min(across, x + width)];
  if (left >= right) return result;
  for (let layer = Math.max(0, z); layer < Math.min(deep, z + depth); layer++) {
    for (let row = Math.max(0, y); row < Math.min(down, y + height); row++) {
      const start = (layer * down + row) * across;
      result.set(grid.subarray(start + left, start + right), ((layer - z) * height + row - y) * width + left - x);
    }
  }
  return result;
}
