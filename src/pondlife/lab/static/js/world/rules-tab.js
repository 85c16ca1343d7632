/** The rules, generated from the automaton's declaration. */

/** @import { Model } from "../model.js" */
import { livelyButton } from "../survey/lively.js";
import { surveyDialog } from "../survey/map.js";
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { complain } from "../ui/toasts.js";
import { button, group, iconButton } from "../../../../viewer/static/js/ui/widgets.js";
import { titled } from "../../../../viewer/static/js/ui/words.js";
import { BUILDERS } from "./parameters.js";
import { ruleFileDialog } from "./rule-file.js";
import { setting } from "./setting.js";

/** @param {Model} model */
export function rulesTab(model) {
  const { parameters, presets, summary, credit } = model.automaton;
  const randomise = (/** @type {string} */ scope) => model.run({ type: "randomise", scope });
  const editFile = (/** @type {string | undefined} */ pasted) => ruleFileDialog(model, pasted).catch(complain);
  const [everything, ...scopes] = model.state.scopes;

  const controls = parameters.map((parameter) => ({
    parameter,
    ...BUILDERS[parameter.kind](parameter, { ...setting(model, parameter.name), randomise, editFile }),
  }));
  const groups = [...new Set(parameters.map((parameter) => parameter.group))].map((name) => {
    const members = controls.filter(({ parameter }) => parameter.group === name);
    const random = scopes.includes(name) && members.some(({ parameter }) => parameter.kind !== "rule");
    const dice = random && iconButton("dice", `Randomise ${name}`, () => randomise(name));
    return group(titled(name), [dice], ...members.map(({ element }) => element));
  });

  const about = h("p", { class: "about" });
  const comments = h("p", { class: "help comments" });
  const remarks = h("div", { class: "remarks" });
  const composition = h("ol", { class: "numbered" });
  const element = h(
    "div",
    {},
    h(
      "section",
      { class: "group" },
      about,
      comments,
      remarks,
      scopes.length > 1 && button("Randomise all rules", () => randomise(everything), { icon: "dice" }),
      h(
        "div",
        { class: "row survey-buttons" },
        livelyButton(model, (label, click) => button(label, click, { icon: "lively" })),
        button("Survey", () => surveyDialog(model), { icon: "collection", name: "Survey the settings" }),
      ),
    ),
    ...groups,
    group("Current composition", [], composition),
    h("p", { class: "group help" }, credit),
  );

  const show = () => {
    const { state } = model;
    for (const control of controls) control.show(state.settings[control.parameter.name]);
    setText(about, presets.find((preset) => preset.title === state.title)?.summary ?? summary);
    setText(comments, state.comments);
    fill(remarks, ...state.remarks.map((remark) => h("p", {}, remark)));
    fill(composition, ...state.composition.map((sentence) => h("li", {}, sentence)));
  };
  return { element, show };
}
