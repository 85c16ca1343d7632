/** A rule table as text, to paste, edit and run under the cells as they are. */

/** @import { Model } from "../model.js" */
import { request } from "../api.js";
import { h } from "../../../../viewer/static/js/ui/dom.js";
import { button, complaint, dialog } from "../../../../viewer/static/js/ui/widgets.js";

const LONGEST = 900_000; // characters, which keeps a message within the socket's limit
const EXAMPLE = `@RULE Sparks

@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
var a={0,1,2}
var b={a}
var c={a}
var d={a}

# The cell, its neighbours to the N, E, S and W, and its next state.
0,1,0,0,0,1 # Empty ground beside one spark catches.
1,a,b,c,d,2 # A spark burns down to ash.
2,a,b,c,d,0 # Ash blows away.

@NAMES
1 Spark
2 Ash

@COLORS
1 255 215 140
2 150 60 60
`;

/** @param {string} text */
export const isRuleFile = (text) => /^\s*@RULE\b/.test(text);

/**
 * Opens on the world's own table, or else on an example. Text that was `pasted` is tried at once.
 * @param {Model} model
 * @param {string} [pasted]
 */
export async function ruleFileDialog(model, pasted) {
  const present = pasted ?? (await (await request(`worlds/${model.link.world}/rule`)).text());
  const refusal = complaint();
  const text = h("textarea", { rows: 16, class: "code", spellcheck: "false", wrap: "off", "aria-label": "Rule file" });
  text.value = isRuleFile(present) ? present : EXAMPLE;
  const use = async () => {
    if (text.value.length > LONGEST) refusal.say(new Error("This table is too long to edit here. Open it as a file."));
    else if (await refusal.watch(model.update({ rule: text.value }))) box.close();
  };
  const box = dialog(
    "Rule table",
    h("p", { class: "about" }, "A table or tree as in Golly's .rule files. The first transition that matches decides."),
    text,
    refusal.element,
    button("Use this rule", use, { look: "primary" }),
  );
  box.classList.add("broad");
  if (pasted) await use();
}
