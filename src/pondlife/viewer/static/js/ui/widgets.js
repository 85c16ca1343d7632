/** The handful of controls that every screen is made of. */

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { css, h, newId, setText } from "./dom.js";
import { icon } from "./icons.js";
import { reason } from "./words.js";

/**
 * @template Value
 * @typedef {{ element: HTMLElement, show: (value: Value) => void }} Control
 */

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {{ icon?: IconName, look?: string, name?: string }} [options] `name` is read out in place of the label
 */
export function button(label, click, options = {}) {
  const attributes = { type: "button", class: `button ${options.look ?? ""}`, "aria-label": options.name, click };
  return h("button", attributes, options.icon && icon(options.icon), h("span", {}, label));
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} click
 */
export function iconButton(name, label, click) {
  return h("button", { type: "button", class: "icon-button", "aria-label": label, title: label, click }, icon(name));
}

/**
 * A row of buttons, of which at most one is pressed.
 * @template Value
 * @param {string} label
 * @param {[Value, Child | Child[], string?][]} options value, content, and a name if the content has no text
 * @param {(value: Value) => unknown} choose
 * @param {string} [look]
 * @returns {Control<Value | undefined>}
 */
export function choices(label, options, choose, look = "segments") {
  const buttons = options.map(([value, content, name]) =>
    h("button", { type: "button", "aria-label": name, title: name, click: () => choose(value) }, ...[content].flat()),
  );
  return {
    element: h("div", { class: look, role: "group", "aria-label": label }, ...buttons),
    show: (value) => buttons.forEach((each, index) => (each.ariaPressed = String(options[index][0] === value))),
  };
}

/**
 * @param {(on: boolean) => unknown} change
 * @returns {Control<boolean>}
 */
export function toggle(change) {
  const input = h("input", { type: "checkbox", role: "switch", change: () => change(input.checked) });
  return { element: input, show: (on) => (input.checked = on) };
}

/**
 * A text box that commits on Enter or on leaving it. What is being typed is never overwritten.
 * @param {(text: string) => unknown} change
 * @param {import("./dom.js").Attributes} [attributes]
 * @returns {Control<string>}
 */
export function textBox(change, attributes = {}) {
  let typing = false;
  const input = h("input", {
    type: "text",
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "off",
    input: () => (typing = true),
    change: () => ((typing = false), change(input.value)),
    blur: () => (typing = false),
    ...attributes,
  });
  return { element: input, show: (text) => typing || (input.value = text) };
}

/**
 * @param {string} label
 * @param {{ slide?: (value: number) => unknown, settle?: (value: number) => unknown }} listeners
 */
export function slider(label, { slide, settle }) {
  let held = false;
  const paint = () => {
    const share = (input.valueAsNumber - Number(input.min)) / (Number(input.max) - Number(input.min) || 1);
    input.style.setProperty("--filled", `${100 * share}%`);
  };
  const input = h("input", {
    type: "range",
    "aria-label": label,
    pointerdown: () => (held = true),
    pointerup: () => (held = false),
    pointercancel: () => (held = false),
    input: () => (paint(), slide?.(input.valueAsNumber)),
    change: () => settle?.(input.valueAsNumber),
  });
  return {
    element: input,
    /** Returns whether it could, as it cannot while held. @type {(value: number, low: number, high: number) => boolean} */
    show(value, low, high) {
      if (held) return false;
      Object.assign(input, { min: low, max: high, value });
      paint();
      return true;
    },
  };
}

/**
 * @param {string} label
 * @param {[string, string][]} options value and text
 * @param {(value: string) => unknown} choose
 */
export function menu(label, options, choose) {
  const select = h("select", { "aria-label": label, change: () => choose(select.value) });
  select.append(...options.map(([value, text]) => h("option", { value }, text)));
  return select;
}

/** A place for the message of a refusal, next to whatever was refused. It scrolls into view when it has one. */
export function complaint() {
  const element = h("p", { class: "complaint", role: "alert" });
  const say = (/** @type {unknown} */ error) => {
    setText(element, reason(error));
    element.scrollIntoView({ block: "nearest" });
  };
  return {
    element,
    say,
    /** Resolves to whether `work` succeeded. @param {Promise<unknown>} work */
    watch: (work) =>
      work.then(
        () => (setText(element, ""), true),
        (error) => (say(error), false),
      ),
  };
}

/** Take down the refusals in a part of the page, once what they were about has changed. @param {Element} part */
export function clearComplaints(part) {
  for (const each of part.querySelectorAll(".complaint")) setText(each, "");
}

/**
 * A label with its control beside it, then anything wider, then a line of help.
 * @param {string} label
 * @param {{ beside?: HTMLElement, below?: Child[], help?: string }} parts
 */
export function field(label, { beside, below = [], help }) {
  const helpId = newId();
  if (beside) beside.id = newId();
  if (beside && help) beside.setAttribute("aria-describedby", helpId);
  const heading = beside?.matches("input, select") ? h("label", { for: beside.id }, label) : h("span", {}, label);
  const helpLine = help ? h("p", { class: "help", id: helpId }, help) : null;
  const input = (/** @type {Event} */ event) => clearComplaints(/** @type {Element} */ (event.currentTarget));
  return h("div", { class: "field", input }, h("div", { class: "field-row" }, heading, beside), ...below, helpLine);
}

/**
 * @param {string} title
 * @param {Child[]} actions
 * @param {...Child} children
 */
export function group(title, actions, ...children) {
  const heading = h("header", {}, h("h2", {}, title), ...actions);
  return h("section", { class: "group", "aria-label": title }, heading, ...children);
}

/** Several colours run into each other. @param {...(readonly number[])} colours */
export function swatch(...colours) {
  const element = h("span", { class: "swatch" });
  element.style.setProperty("--colour", css(colours[0]));
  if (colours.length > 1) element.style.backgroundImage = `linear-gradient(135deg, ${colours.map((it) => css(it))})`;
  return element;
}

/**
 * Opens at once, and leaves the page when it closes.
 * @param {string} title
 * @param {...Child} children
 */
export function dialog(title, ...children) {
  return dialogIn(document.body, title, ...children);
}

/**
 * @param {Element} parent whose styles it shares
 * @param {string} title
 * @param {...Child} children
 */
export function dialogIn(parent, title, ...children) {
  const heading = h(
    "header",
    {},
    h("h2", {}, title),
    iconButton("close", "Close", () => element.close()),
  );
  /** @type {HTMLDialogElement} */
  const element = h(
    "dialog",
    {
      "aria-label": title,
      close: () => element.remove(),
      input: () => clearComplaints(element),
      pointerdown: (event) => event.target === element && element.close(),
    },
    h("div", { class: "dialog-body" }, heading, ...children),
  );
  parent.append(element);
  element.showModal();
  return element;
}
