/** A control for each kind of declared parameter. */

/** @import { ParameterInfo } from "../wire.js" */
/** @import { Control } from "../../../../viewer/static/js/ui/widgets.js" */
/** @import { Setting } from "./setting.js" */
import { h } from "../../../../viewer/static/js/ui/dom.js";
import { choices, field, slider, textBox, toggle } from "../../../../viewer/static/js/ui/widgets.js";
import { titled } from "../../../../viewer/static/js/ui/words.js";
import { ruleControl } from "./rule-control.js";

/** @typedef {Setting & { randomise: (scope: string) => unknown, editFile: (pasted?: string) => unknown }} Wiring */
/** @typedef {(parameter: ParameterInfo, wiring: Wiring) => Control<boolean | string>} Builder */

/** @type {Record<ParameterInfo["kind"], Builder>} */
export const BUILDERS = {
  switch({ label, help }, { pick, complaint }) {
    const control = toggle(pick);
    const element = field(label, { beside: control.element, below: [complaint], help });
    return { element, show: (value) => control.show(value === true) };
  },

  choice({ label, help, options }, { pick, complaint }) {
    const control = choices(
      label,
      options.map((option) => [option, titled(option)]),
      pick,
    );
    const element = field(label, { beside: control.element, below: [complaint], help });
    return { element, show: (value) => control.show(String(value)) };
  },

  seed({ label, help }, { type, complaint }) {
    const box = textBox(type, { inputmode: "numeric", class: "wide" });
    return {
      element: field(label, { beside: box.element, below: [complaint], help }),
      show: (value) => box.show(String(value)),
    };
  },

  integer({ label, help, low, high, usual, zero_means }, { pick, type, complaint }) {
    const box = textBox(type, { inputmode: "numeric", class: "figure" });
    const range = slider(`${label} slider`, {
      slide: (value) => box.show(String(value)),
      settle: (value) => pick(String(value)),
    });
    const meaning = h("em");
    const element = field(label, { beside: box.element, below: [range.element, complaint], help });
    box.element.before(meaning);
    return {
      element,
      show(value) {
        box.show(String(value));
        range.show(Number(value), low, Math.max(Number(value), high <= 64 ? high : Math.max(8, usual[1])));
        meaning.textContent = value === "0" ? zero_means : "";
      },
    };
  },

  rule: ruleControl,
};
