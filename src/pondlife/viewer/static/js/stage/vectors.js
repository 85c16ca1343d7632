/** Arithmetic on points of two or three coordinates. */

/** @typedef {readonly number[]} Vector */

/** `a` plus `times` × `b`. @type {(a: Vector, b: Vector, times?: number) => number[]} */
export const add = (a, b, times = 1) => a.map((value, axis) => value + times * b[axis]);

/** @type {(a: Vector, b: Vector) => number[]} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

/** @type {(a: Vector, b: Vector) => boolean} */
export const same = (a, b) => a.every((value, axis) => value === b[axis]);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** The middle of a cell. @type {(site: Vector) => number[]} */
export const middle = (site) => site.map((value) => value + 0.5);
