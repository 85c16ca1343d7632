import { h } from "../ui/dom.js";
/** @param {unknown} _ */
export function searchScreen(_) { return { element: h("div") }; }
