/** Choosing a stamp: a preset of any automaton with as many dimensions, or an object of the catalogue or the atlas. */

/** @import { Model } from "../model.js" */
/** @import { ObjectCard, ObjectPage, Stamp } from "../wire.js" */
/** @import { Editor } from "./editor.js" */
import { json } from "../api.js";
import { cellAnimation, thumbnail } from "../screens/thumbnails.js";
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { note, withdrawComplaint } from "../ui/toasts.js";
import { button, complaint, dialog, menu } from "../../../../viewer/static/js/ui/widgets.js";
import { count, several, titled } from "../../../../viewer/static/js/ui/words.js";
import { handOver } from "./dialogs.js";

/** No automaton's name has a colon. @type {[string, string][]} */
const CATALOGUES = [
  [":yours", "Your catalogue"],
  [":atlas", "The atlas"],
];

/**
 * @param {Model} model
 * @param {Editor} editor
 */
export function stampDialog(model, editor) {
  const refusal = complaint();
  const list = h("div", { class: "stamps" });
  const empty = h("p", { class: "help" });
  const more = button("Show more", () => refusal.watch(showObjects()));
  const automata = model.declarations.automata.filter(({ dimensions }) => dimensions === model.automaton.dimensions);
  /** @type {[string, string][]} */
  const ofPresets = automata.map(({ name, title }) => [name, `${title} presets`]);
  const source = menu("Stamps from", [...ofPresets, ...CATALOGUES], () => show());
  const kind = menu("Kind", [["glider", "Glider"]], () => show());
  const rule = String(model.state.settings.rule ?? "");
  /** @type {[string, string][]} */
  const rules = [
    [rule, "That work in this rule"],
    ["", "Of any rule"],
  ];
  const working = menu("Rule", rules, () => show());
  let [after, showing] = ["", 0];

  /** @type {(command: Omit<Stamp, "type">, title: string, about: string, picture?: HTMLElement) => HTMLElement} */
  const choice = (command, title, about, picture) => {
    const take = async () => {
      const { notes } = await model.link.ask({ type: "stamp", ...command });
      handOver(box);
      withdrawComplaint();
      notes.forEach(note);
    };
    const words = h("span", {}, h("strong", {}, title), " ", h("small", {}, about));
    return h("button", { type: "button", class: "stamp", click: () => refusal.watch(take()) }, picture, words);
  };
  const objectChoice = (/** @type {ObjectCard} */ { name, heading, published, population, laws, animation }) => {
    const picture = h("span", { class: "picture" }, thumbnail(cellAnimation(animation)));
    return choice({ name }, published || heading, `${several(population, "cell")} · ${laws}`, picture);
  };
  const showObjects = async () => {
    const ticket = ++showing;
    const filters = { source: source.value.slice(1), automaton: model.automaton.name, kind: kind.value };
    /** @type {ObjectPage} */
    const page = await json(`catalogue?${new URLSearchParams({ ...filters, flies_in: working.value, after })}`);
    if (ticket !== showing) return;
    const kinds = Object.keys({ [filters.kind]: 0, ...page.kinds }).toSorted();
    fill(kind, ...kinds.map((value) => h("option", { value }, titled(value)))).value = filters.kind;
    list.append(...page.objects.map(objectChoice));
    after = page.objects.at(-1)?.code ?? after;
    more.hidden = !page.more;
    setText(empty, page.total ? `${count(list.children.length)} of ${count(page.total)}` : "There are none of these.");
  };
  const show = () => {
    const automaton = automata.find(({ name }) => name === source.value);
    const presets = automaton?.presets ?? [];
    fill(list, ...presets.map(({ name, title, summary }) => choice({ name, automaton: source.value }, title, summary)));
    [after, more.hidden, empty.textContent] = ["", true, ""];
    [kind.hidden, working.hidden] = [Boolean(automaton), Boolean(automaton) || !rule];
    if (automaton) showing++;
    else refusal.watch(showObjects());
  };

  editor.stopStretching();
  source.value = model.automaton.name;
  const menus = h("div", { class: "row stamp-filters" }, source, kind, working);
  const box = dialog("Choose a stamp", menus, refusal.element, list, empty, more);
  box.classList.add("broad");
  show();
  list.querySelector("button")?.focus();
}
