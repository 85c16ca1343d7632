/** A rule as text and, if it has lists for birth and survival, as toggles: for counts, and for their arrangements. */

/** @import { ConditionInfo, NeighbourhoodInfo } from "../wire.js" */
/** @import { Builder } from "./parameters.js" */
import { fill, h } from "../../../../viewer/static/js/ui/dom.js";
import { button, field, iconButton, menu, textBox, toggle } from "../../../../viewer/static/js/ui/widgets.js";
import { titled } from "../../../../viewer/static/js/ui/words.js";
import { isRuleFile } from "./rule-file.js";

const PARTS = /** @type {const} */ (["birth", "survival"]);
const LISTED = /^B([^/]*)\/S([\d,a-z-]*)(?:\/(\d+))?([A-Z]?)(History)?( .*)?$/;

/** @type {Builder} */
export function ruleControl(
  { label, help, neighbourhoods, any_family },
  { pick, type, randomise, complaint, editFile },
) {
  const takesFiles = any_family && neighbourhoods[0].conditions.length > 0;
  // A text box would join a rule file's lines.
  const paste = (/** @type {ClipboardEvent} */ event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!takesFiles || !isRuleFile(text)) return;
    event.preventDefault();
    editFile(text);
  };
  const box = textBox(type, { class: "wide", paste });
  const packed = neighbourhoods[0].neighbours < 10; // single digits are written without commas
  /** `birth` and `survival` hold conditions, such as "2a", or "8" where a count has only one. */
  const rule = {
    birth: /** @type {Set<string>} */ (new Set()),
    survival: /** @type {Set<string>} */ (new Set()),
    shape: neighbourhoods[0],
    states: "2",
    history: false,
    convention: "",
  };
  let wantsPictures = false;

  /** Another neighbourhood takes the whole of each count that has any condition. */
  const spell = (/** @type {Set<string>} */ held, /** @type {NeighbourhoodInfo} */ shape) =>
    countsOf(shape)
      .flatMap((count) => {
        const all = namesOf(rule.shape, count);
        const chosen = all.filter((name) => held.has(name));
        return chosen.length && (chosen.length === all.length || shape !== rule.shape) ? [String(count)] : chosen;
      })
      .map((name) => (packed ? name : `${name},`))
      .join("");
  const spelling = (shape = rule.shape) => {
    const states = rule.states === "2" ? "" : `/${rule.states}`;
    const ending = rule.history ? "History" : states ? "" : rule.convention;
    return `B${spell(rule.birth, shape)}/S${spell(rule.survival, shape)}${states}${shape.letter}${ending}`;
  };
  /** Switch all of `names` on, unless they all are. @type {(part: "birth" | "survival", names: string[]) => void} */
  const flip = (part, names) => {
    const wasOn = names.every((name) => rule[part].has(name));
    for (const name of names) rule[part][wasOn ? "delete" : "add"](name);
    pick(spelling());
  };

  const parts = PARTS.map((part) => {
    const buttons = countsOf(neighbourhoods[0]).map((count) => {
      const click = () => flip(part, namesOf(rule.shape, count));
      return h("button", { type: "button", "aria-label": `${titled(part)} ${count}`, click }, String(count));
    });
    const pictures = conditionPictures(part, (name) => flip(part, [name]));
    const dice = iconButton("dice", `Randomise ${part}`, () => randomise(part));
    const below = [fill(h("div", { class: "counts" }), ...buttons), pictures.element];
    return { part, buttons, pictures, element: field(titled(part), { beside: dice, below }) };
  });
  const shapeOf = (/** @type {string} */ letter) => neighbourhoods.find((it) => it.letter === letter) ?? rule.shape;
  const shapes = menu(
    "Neighbourhood",
    neighbourhoods.map(({ letter, title, neighbours }) => [letter, `${titled(title)} (${neighbours})`]),
    (letter) => pick(spelling(shapeOf(letter))),
  );
  const arrangements = toggle((on) => {
    wantsPictures = on;
    // Without arrangements, a count that had some has them all.
    if (on || !hasLetters()) showToggles();
    else pick(spelling({ ...rule.shape }));
  });
  const states = textBox((text) => (Object.assign(rule, { states: text.trim(), history: false }), pick(spelling())), {
    class: "figure",
    inputmode: "numeric",
  });
  const history = toggle((on) => (Object.assign(rule, { history: on, states: "2" }), pick(spelling())));
  const toggles = h(
    "div",
    { class: "stack" },
    ...parts.map(({ element }) => element),
    neighbourhoods.length > 1 && field("Neighbourhood", { beside: shapes }),
    neighbourhoods[0].conditions.length > 0 &&
      field("Arrangements", { beside: arrangements.element, help: "Isotropic rules heed where the neighbours are." }),
    any_family && field("States", { beside: states.element, help: "Above 2, dead cells fade, as in Generations." }),
    any_family && field("History", { beside: history.element, help: "Shows where cells have been, and keeps marks." }),
  );

  /** @type {(part: "birth" | "survival", count: number) => string} */
  const pressed = (part, count) => {
    const held = namesOf(rule.shape, count).map((name) => rule[part].has(name));
    return held.includes(true) && held.includes(false) ? "mixed" : String(held[0]);
  };
  const hasLetters = () => PARTS.some((part) => countsOf(rule.shape).some((count) => pressed(part, count) === "mixed"));
  const showToggles = () => {
    const pictured = wantsPictures || hasLetters();
    for (const { part, buttons, pictures } of parts) {
      buttons.forEach((each, count) =>
        Object.assign(each, { ariaPressed: pressed(part, count), hidden: count > rule.shape.neighbours }),
      );
      pictures.show(pictured ? rule.shape : null, rule[part]);
    }
    shapes.value = rule.shape.letter;
    arrangements.show(pictured);
    states.show(rule.states);
    history.show(rule.history);
  };

  return {
    element: h(
      "div",
      { class: "stack" },
      field(label, { beside: box.element, below: [complaint], help }),
      toggles,
      takesFiles && button("Edit a rule table", () => editFile()),
    ),
    show(value) {
      box.show(String(value));
      const found = LISTED.exec(String(value).replace(/^Life(?=History)/, "B3/S23"));
      toggles.hidden = !found;
      if (!found) return;
      const [, birth, survival, count = "2", letter, ending, convention = ""] = found;
      Object.assign(rule, { shape: shapeOf(letter), states: count, history: Boolean(ending), convention });
      Object.assign(rule, { birth: read(birth, rule.shape, packed), survival: read(survival, rule.shape, packed) });
      wantsPictures ||= hasLetters();
      showToggles();
    },
  };
}

/** @param {NeighbourhoodInfo} shape */
function countsOf({ neighbours }) {
  return Array.from({ length: neighbours + 1 }, (_, count) => count);
}

/**
 * @param {NeighbourhoodInfo} shape
 * @param {number} count
 */
function namesOf({ conditions }, count) {
  const lettered = conditions.filter((it) => it.count === count).map(({ letter }) => count + letter);
  return lettered.length ? lettered : [String(count)];
}

/**
 * The conditions in a canonical list such as "2-a3", or in 3D "4,5".
 * @param {string} list
 * @param {NeighbourhoodInfo} shape
 * @param {boolean} packed
 */
function read(list, shape, packed) {
  const items = [...list.matchAll(packed ? /(\d)(-?)([a-z]*)/g : /(\d+)()()/g)];
  return new Set(
    items.flatMap(([, count, minus, letters]) =>
      namesOf(shape, Number(count)).filter((name) => !letters || letters.includes(name.slice(1)) !== Boolean(minus)),
    ),
  );
}

/**
 * A button for each lettered condition, with a picture of one of its arrangements.
 * @param {"birth" | "survival"} part
 * @param {(name: string) => unknown} flip
 */
function conditionPictures(part, flip) {
  const element = h("div", { class: "conditions", hidden: true });
  /** @type {NeighbourhoodInfo | null} */
  let built = null;
  const picture = (/** @type {ConditionInfo} */ { count, letter, sites }) => {
    const name = count + letter;
    const dots = [...sites].map((site) => h("i", { "data-site": site }));
    const attributes = {
      type: "button",
      "aria-label": `${titled(part)} ${name}`,
      value: name,
      click: () => flip(name),
    };
    return h("button", attributes, h("span", {}, ...dots), name);
  };
  return {
    element,
    /** @type {(shape: NeighbourhoodInfo | null, held: Set<string>) => void} */
    show(shape, held) {
      element.hidden = !shape;
      if (shape && shape !== built) fill(element, ...(built = shape).conditions.map(picture));
      for (const each of element.querySelectorAll("button")) each.ariaPressed = String(held.has(each.value));
    },
  };
}
