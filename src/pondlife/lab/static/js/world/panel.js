/** The side panel, which is a sheet on a phone. Its tabs are built afresh for each automaton. */

/** @import { Model, Tab } from "../model.js" */
/** @import { Stage } from "./stage.js" */
import { selectTab } from "../selection/select-tab.js";
import { fill, h, phone } from "../../../../viewer/static/js/ui/dom.js";
import { keepingFocus } from "../../../../viewer/static/js/ui/focus.js";
import { clearComplaints } from "../../../../viewer/static/js/ui/widgets.js";
import { titled } from "../../../../viewer/static/js/ui/words.js";
import { drawTab } from "./draw-tab.js";
import { cellsShown, inspector } from "../../../../viewer/static/js/parts/inspector.js";
import { rulesTab } from "./rules-tab.js";
import { viewTab } from "./view-tab.js";

/** @type {Record<Tab, (model: Model, stage: Stage) => { element: HTMLElement, show: () => void }>} */
const BUILDERS = { rules: rulesTab, draw: drawTab, select: selectTab, inspect: inspector, view: viewTab };
const TABS = /** @type {Tab[]} */ (Object.keys(BUILDERS));

/**
 * @param {Model} model
 * @param {Stage} stage
 */
export function panel(model, stage) {
  /** @type {Partial<Record<Tab, { element: HTMLElement, show: () => void }>>} */
  let built = {};
  const body = h("div", { class: "panel-body", role: "tabpanel" });

  const open = (/** @type {Tab} */ tab) => {
    model.choose({ tab, sheet: !(phone.matches && model.choices.sheet && model.choices.tab === tab) });
    if (tab === "draw" || tab === "select" || tab === "inspect") model.pickUp(tab);
  };
  const buttons = TABS.map((tab) =>
    h("button", { type: "button", role: "tab", id: `tab-${tab}`, click: () => open(tab) }, titled(tab)),
  );
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const by = { ArrowLeft: TABS.length - 1, ArrowUp: TABS.length - 1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const index = (TABS.indexOf(model.choices.tab) + by) % TABS.length;
    open(TABS[index]);
    buttons[index].focus();
  };
  const element = h(
    "aside",
    { class: "panel", inert: true },
    h("div", { role: "tablist", "aria-label": "Panel", keydown }, ...buttons),
    body,
  );

  /** Every control goes back to what the world has, so no refusal is about anything that is still to be seen. */
  const show = () => {
    const { tab, sheet } = model.choices;
    const part = (built[tab] ??= BUILDERS[tab](model, stage));
    if (part.element.parentElement !== body) fill(body, part.element).scrollTo(0, 0);
    clearComplaints(body);
    part.show();
    body.setAttribute("aria-labelledby", `tab-${tab}`);
    element.classList.toggle("raised", sheet);
    buttons.forEach((each, index) =>
      Object.assign(each, { ariaSelected: String(TABS[index] === tab), tabIndex: TABS[index] === tab ? 0 : -1 }),
    );
  };
  let shown = "";
  const showIfChanged = () => {
    const showing = JSON.stringify([
      model.state,
      model.choices,
      model.inspection,
      model.markings.followed?.cell,
      model.selection,
      cellsShown(model),
    ]);
    if (showing !== shown) keepingFocus(element, show);
    shown = showing;
  };
  model.on(["automaton"], () => ((built = {}), (element.inert = false)));
  model.on(["legend"], () => delete built.draw);
  model.on(["state", "choices", "inspection", "selection"], showIfChanged);
  model.on(["frame"], () => model.state.playing || showIfChanged());
  element.addEventListener("settled", () => keepingFocus(element, show));
  return element;
}
