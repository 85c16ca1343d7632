/** Numbers and names as people read them. */

/** @param {number | string} value a string holds a whole number of any size */
export function count(value) {
  return (typeof value === "string" ? BigInt(value) : Math.round(value)).toLocaleString("en");
}

/** @param {number} value */
export function brief(value) {
  return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: value < 1 ? 2 : 3 });
}

/** @param {string} name such as "release_order" */
export function titled(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function several(amount, noun) {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A density is always typed and shown as a percentage, with or without its sign. @param {string} text */
export function asPercent(text) {
  return /^\s*$|%/.test(text) ? text : `${text.trim()}%`;
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}

/** Such as "4:05". @param {number} seconds */
export function clock(seconds) {
  return `${count(Math.floor(seconds / 60))}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
