/** Numbers of any size as people read them. One that is rounded says so. */

import { count } from "./words.js";

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/**
 * Such as "2²⁰".
 * @param {number} base
 * @param {number} exponent
 */
export function power(base, exponent) {
  return base + String(exponent).replace(/\d/g, (digit) => RAISED[+digit]);
}

/**
 * Such as "1.67 × 10¹⁴" or "10¹⁵", to three digits.
 * @param {number | bigint} value
 */
export function scientific(value) {
  const [factor, exponent] = Number(value).toExponential(2).split("e").map(Number);
  return `${factor === 1 ? "" : `${factor} × `}${power(10, exponent)}`;
}

/**
 * A whole number: in full up to so many `digits`, and otherwise such as "10¹⁵" or "≈ 1.67 × 10¹⁴".
 * @param {number | string} value text is exact, and so is a number up to 2⁵³
 */
export function figure(value, digits = 12) {
  const full = isExact(value) ? String(BigInt(value)) : "";
  if (full && full.length <= digits) return count(full);
  return `${/^\d{3}0*$/.test(full) ? "" : "≈ "}${scientific(Number(value))}`;
}

/**
 * Write a figure, with all its digits for a pointer that rests on it.
 * @param {HTMLElement} element
 * @param {number | string} value
 */
export function showFigure(element, value, digits = 12) {
  const text = figure(value, digits);
  if (element.textContent !== text) element.textContent = text;
  if (/^[\d,]+$/.test(text) || !isExact(value)) element.removeAttribute("title");
  else element.title = count(value);
}

/** @param {number | string} value */
function isExact(value) {
  return typeof value === "string" || Number.isSafeInteger(value);
}
