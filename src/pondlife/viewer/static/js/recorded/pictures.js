/** Turns a recorded frame into the picture that a live source would have sent. */

/** @import { Look, Picture, Still } from "../wire.js" */
/** @import { Elements } from "./frames.js" */
/** @typedef {{ picture: Picture, data: Uint8Array<ArrayBuffer> }} Pictured */

const WHOLE_SIDE = 1024;

/**
 * @param {Still} still
 * @param {Elements} elements
 * @param {Omit<Look, "type"> | null} look the part of a flat world that is wanted, or else all of it
 * @returns {Pictured}
 */
export function pictureOf({ picture, window }, elements, look) {
  if (picture.form === "points") return points(picture, elements);
  if (picture.form === "bits") return bits(picture, elements);
  const shrink = 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(...window.size) / WHOLE_SIDE)));
  return flat(picture, elements, look ?? { ...window, shrink });
}

/**
 * @param {Picture} picture
 * @param {Elements} elements
 * @param {(x: number, y: number, z: number, value: number) => void} visit
 */
function eachCell({ shape: [width, height, depth = 1] }, elements, visit) {
  if ("grid" in elements) {
    const { grid } = elements;
    for (let z = 0, place = 0; z < depth; z++) {
      for (let y = 0; y < height; y++)
        for (let x = 0; x < width; x++, place++) if (grid[place]) visit(x, y, z, grid[place]);
    }
    return;
  }
  elements.places.forEach((place, index) => {
    const x = place % width;
    const row = (place - x) / width;
    visit(x, row % height, Math.floor(row / height), elements.values[index]);
  });
}

/**
 * @param {Picture} picture
 * @param {Elements} elements
 * @param {Omit<Look, "type">} look
 * @returns {Pictured}
 */
function flat(picture, elements, look) {
  const shrink = Math.max(picture.shrink, look.shrink);
  const [left, top] = look.start.map((at, axis) => Math.floor((at - picture.start[axis]) / picture.shrink));
  const start = [left, top].map((at, axis) => picture.start[axis] + at * picture.shrink);
  const [width, height] = start.map((at, axis) => Math.ceil((look.start[axis] + look.size[axis] - at) / shrink));
  const [data, pooled] = [new Uint8Array(width * height), shrink / picture.shrink];
  eachCell(picture, elements, (x, y, _, value) => {
    const column = Math.floor((x - left) / pooled);
    const row = Math.floor((y - top) / pooled);
    if (column >= 0 && column < width && row >= 0 && row < height) data[row * width + column] = value;
  });
  return { picture: { ...picture, start, shape: [width, height], shrink }, data };
}

/**
 * @param {Picture} picture
 * @param {Elements} elements
 * @returns {Pictured}
 */
function points(picture, elements) {
  /** @type {number[]} */
  const found = [];
  const numbers = picture.shades.length ? 4 : 3;
  eachCell(picture, elements, (x, y, z, shade) => (numbers === 4 ? found.push(x, y, z, shade) : found.push(x, y, z)));
  const cells = Int32Array.from(found);
  const [start, shape] = [[...picture.start], [...picture.shape]];
  for (let axis = 0; axis < 3 && cells.length; axis++) {
    let [low, high] = [Infinity, 0];
    for (let index = axis; index < cells.length; index += numbers) {
      low = Math.min(low, cells[index]);
      high = Math.max(high, cells[index]);
    }
    for (let index = axis; index < cells.length; index += numbers) cells[index] -= low;
    start[axis] += low;
    shape[axis] = high + 1 - low;
  }
  return { picture: { ...picture, start, shape }, data: new Uint8Array(cells.buffer) };
}

/**
 * @param {Picture} picture
 * @param {Elements} elements
 * @returns {Pictured}
 */
function bits(picture, elements) {
  const [[width, height, depth], planes] = [picture.shape, picture.shades.length ? 4 : 1];
  const columns = Math.ceil(width / 8);
  const data = new Uint8Array(columns * height * depth * planes);
  eachCell(picture, elements, (x, y, z, shade) => {
    const first = ((z * height + y) * columns + (x >> 3)) * planes;
    for (let plane = 0; plane < planes; plane++) data[first + plane] |= ((shade >> plane) & 1) << (x & 7);
  });
  return { picture, data };
}
