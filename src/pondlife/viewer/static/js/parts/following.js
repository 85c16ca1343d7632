/** Following one cell by its identity, even while it is hidden, and telling its life. */

/** @import { Model } from "../model.js" */
/** @import { Stage } from "../stage/stage.js" */
import { middle } from "../stage/vectors.js";
import { fill, h, setText } from "../ui/dom.js";
import { button, complaint, group, iconButton } from "../ui/widgets.js";

const MARGIN = 0.2; // of the stage, which the followed cell is kept out of

/**
 * Says where the followed cell is. The camera keeps it in sight, and the inspector goes to it on a pause.
 * @param {Model} model
 * @param {Stage} stage
 */
export function followingBar(model, stage) {
  const sentence = h("p");
  const stop = iconButton("close", "Stop following this cell", () => model.run({ type: "leave_cell" }));
  const element = h("div", { class: "following", hidden: true }, sentence, stop);
  let shown = "";
  model.on(["markings", "state"], () => {
    const [{ followed }, { playing }] = [model.markings, model.state ?? {}];
    element.hidden = !followed;
    const showing = JSON.stringify([followed, playing]);
    if (followed && showing !== shown) {
      setText(sentence, followed.sentence);
      const selected = playing ? null : followed.site;
      if (String(selected) !== String(model.choices.selected)) model.choose({ selected });
      if (followed.site) keepInSight(model, stage, followed.site);
    }
    shown = showing;
  });
  return element;
}

/**
 * @param {Model} model
 * @param {Stage} stage
 * @param {number[]} site
 */
function keepInSight(model, { view, element }, site) {
  const room = [element.clientWidth, element.clientHeight];
  const shift = view?.project(middle(site))?.map((at, axis) => {
    const fits = at >= 0 && at <= room[axis] && model.state.size[axis] * view.scale <= room[axis];
    return fits ? 0 : Math.min(Math.max(at, MARGIN * room[axis]), (1 - MARGIN) * room[axis]) - at;
  });
  if (shift?.some(Boolean)) view?.pan(shift);
}

/** The inspector's part. @param {Model} model */
export function cellLife(model) {
  const [story, refusal] = [h("ol", { class: "life", "aria-live": "polite" }), complaint()];
  const tell = async () => {
    const { notes } = await model.link.ask({ type: "tell_cell" });
    fill(story, ...notes.map((line) => h("li", {}, line)));
  };
  const follow = button("Follow this cell", () => refusal.watch(model.link.ask({ type: "follow_cell" })));
  const actions = h(
    "div",
    { class: "row" },
    follow,
    button("Tell what lies ahead", () => refusal.watch(tell())),
  );
  const title = h("p", { class: "help" });
  const element = group("One cell's life", [], title, actions, story, refusal.element);
  return {
    element,
    forget: () => fill(story),
    show() {
      const around = model.inspection.evidence?.neighbourhood ?? [];
      const { followed } = model.markings;
      follow.hidden = !(around[Math.floor(around.length / 2)] > 0);
      element.hidden = follow.hidden && !followed;
      const about = followed ? `Following cell ${followed.cell}.` : "";
      setText(title, `${about} A ring marks the followed cell, and is dashed while another cell carries it.`.trim());
    },
  };
}
