/** A control for each kind of declared parameter. */

/** @import { ParameterInfo } from "../wire.js" */
/** @import { Control } from "../ui/widgets.js" */
/** @import { Setting } from "./setting.js" */
import { fill, h } from "../ui/dom.js";
import { choices, field, iconButton, menu, slider, textBox, toggle } from "../ui/widgets.js";
import { titled } from "../ui/words.js";

/** @typedef {Setting & { randomise: (scope: string) => unknown }} Wiring */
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

/** The rule as text, and its birth and survival counts as toggles. @type {Builder} */
function ruleControl({ label, help, neighbourhoods }, { pick, type, randomise, complaint }) {
  const box = textBox(type, { class: "wide" });
  const packed = neighbourhoods[0].neighbours < 10; // single digits are written without commas
  /** @type {{ birth: Set<number>, survival: Set<number>, letter: string, convention: string }} */
  const rule = { birth: new Set(), survival: new Set(), letter: "", convention: "" };
  const most = () => neighbourhoods.find(({ letter }) => letter === rule.letter)?.neighbours ?? 0;
  const spell = (/** @type {Set<number>} */ counts) =>
    [...counts]
      .filter((number) => number <= most())
      .map((number) => (packed ? number : `${number},`))
      .join("");
  const send = () => pick(`B${spell(rule.birth)}/S${spell(rule.survival)}${rule.letter}${rule.convention}`);

  const parts = /** @type {const} */ (["birth", "survival"]).map((part) => {
    const buttons = Array.from({ length: neighbourhoods[0].neighbours + 1 }, (_, number) => {
      const click = () => (rule[part].delete(number) || rule[part].add(number), send());
      return h("button", { type: "button", "aria-label": `${titled(part)} ${number}`, click }, String(number));
    });
    const dice = iconButton("dice", `Randomise ${part}`, () => randomise(part));
    const element = field(titled(part), { beside: dice, below: [fill(h("div", { class: "counts" }), ...buttons)] });
    return { part, buttons, element };
  });
  const shape = menu(
    "Neighbourhood",
    neighbourhoods.map(({ letter, title, neighbours }) => [letter, `${titled(title)} (${neighbours})`]),
    (letter) => {
      rule.letter = letter;
      send();
    },
  );

  return {
    element: h(
      "div",
      { class: "stack" },
      field(label, { beside: box.element, below: [complaint], help }),
      ...parts.map(({ element }) => element),
      neighbourhoods.length > 1 && field("Neighbourhood", { beside: shape }),
    ),
    show(value) {
      const [, birth, survival, letter, convention] = /^B([\d,]*)\/S([\d,]*)([A-Z]?)(.*)$/.exec(String(value)) ?? [];
      const read = (/** @type {string} */ text) => new Set(text.match(packed ? /\d/g : /\d+/g)?.map(Number));
      Object.assign(rule, { birth: read(birth), survival: read(survival), letter, convention });
      box.show(String(value));
      shape.value = letter;
      for (const { part, buttons } of parts) {
        buttons.forEach((each, number) =>
          Object.assign(each, { ariaPressed: String(rule[part].has(number)), hidden: number > most() }),
        );
      }
    },
  };
}
