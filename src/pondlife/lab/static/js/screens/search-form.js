/** The options of a search: a choice of plan, and the fields that the server declares for it. */

/** @import { PlanForm } from "../wire.js" */
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { choices, field, menu } from "../../../../viewer/static/js/ui/widgets.js";
import { asPercent } from "../../../../viewer/static/js/ui/words.js";

/** @typedef {Record<string, string>} Options */

/**
 * @param {PlanForm[]} plans
 * @param {() => void} changed
 */
export function searchForm(plans, changed) {
  let plan = plans[0];
  /** Plans share the fields that they both have, so a change of plan keeps what was typed. */
  const fields = new Map(
    plans
      .flatMap((each) => each.fields)
      .map(({ name, label, example, choices: names, prefilled }) => {
        const tidy = example.endsWith("%") ? percentages : (/** @type {string} */ text) => text;
        const box = names.length
          ? menu(
              label,
              names.map((each, index) => [index ? each : "", each]),
              changed,
            )
          : h("input", {
              type: "text",
              spellcheck: "false",
              autocapitalize: "off",
              placeholder: example,
              input: changed,
              change: () => void (box.value = text()),
            });
        box.className = "half";
        const reset = () => void (box.value = prefilled ? example : "");
        reset();
        /** @type {() => string} */
        const text = () => tidy(box.value.trim());
        return [`${name} ${label}`, { name, box, text, reset, element: field(label, { beside: box }) }];
      }),
  );
  const offered = () => plan.fields.flatMap(({ name, label }) => fields.get(`${name} ${label}`) ?? []);
  const [help, rows] = [h("p", { class: "help" }), h("div", { class: "stack" })];
  const lack = h("p", { class: "complaint" });
  const picker = choices(
    "Plan",
    plans.map((each) => [each, each.title]),
    (chosen) => (choose(chosen), changed()),
  );
  const choose = (/** @type {PlanForm} */ chosen) => {
    picker.show((plan = chosen));
    setText(help, plan.summary);
    setText(lack, plan.lack);
    fill(rows, ...offered().map(({ element }) => element));
  };
  choose(plan);

  /** @returns {Options} */
  const read = () => ({ plan: plan.name, ...Object.fromEntries(offered().map(({ name, text }) => [name, text()])) });
  const holds = (/** @type {Options} */ options) =>
    Object.entries(read()).every(([name, text]) => text === (options[name] ?? ""));
  return {
    element: h("fieldset", { class: "stack" }, picker.element, help, lack, rows),
    read,
    holds,
    isMapped: () => plan.mapped,
    canRun: () => !plan.lack,
    /** @param {Options} options */
    write(options) {
      if (holds(options)) return;
      choose(plans.find(({ name }) => name === options.plan) ?? plan);
      for (const { reset } of fields.values()) reset();
      for (const { name, box } of offered()) box.value = options[name] ?? "";
    },
  };
}

/** A list of percentages, each with its sign. @param {string} text */
function percentages(text) {
  const numbers = text.split(/[,;%％\s]+/).filter(Boolean);
  return numbers.map(asPercent).join(", ");
}
