import { h } from "../ui/dom.js";
/** @param {unknown} _ */
export function catalogueScreen(_) { return { element: h("div") }; }
