/** Rules ranked by their likeness to Life, and what soups of each density do in a chosen one. */

/** @import { Model } from "../model.js" */
/** @import { Child } from "../../../../viewer/static/js/ui/dom.js" */
/** @import { Profile, RuleList } from "../wire.js" */
import { json } from "../api.js";
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { complain } from "../ui/toasts.js";
import { button, complaint, textBox } from "../../../../viewer/static/js/ui/widgets.js";
import { brief, count } from "../../../../viewer/static/js/ui/words.js";
import { open } from "../world/files.js";

const percent = (/** @type {number | null} */ share) => (share === null ? "–" : `${brief(100 * share)}%`);
const figure = (/** @type {number | null} */ value) => (value === null ? "–" : count(value));

/**
 * @param {Model} model
 * @param {{ choose: (rule: string) => unknown, browse: (rule: string) => unknown }} actions
 */
export function ruleTable(model, { choose, browse }) {
  /** @type {Map<string, Profile>} */
  const measured = new Map();
  let visits = 0;
  const refusal = complaint();
  const box = textBox((text) => choose(text.trim()), { placeholder: "Such as B5/S4,5", size: 18 });
  const [chosen, ranking] = [h("section", { class: "profile" }), h("div", { class: "table" })];
  const progress = h("p", { class: "help", role: "status" });
  const element = h(
    "div",
    { class: "rule-table" },
    h("div", { class: "filters" }, h("label", {}, h("span", {}, "Measure a rule"), box.element)),
    refusal.element,
    chosen,
    ranking,
    progress,
  );

  const measure = async (/** @type {string} */ rule) => {
    /** @type {Profile} */
    const profile = measured.get(rule) ?? (await json(`catalogue/profile?${new URLSearchParams({ rule })}`));
    measured.set(profile.rule, profile);
    fill(ranking, rankingTable([...measured.values()], choose));
    return profile;
  };
  const work = async (/** @type {string} */ rule, /** @type {() => boolean} */ wanted) => {
    if (rule) {
      fill(chosen, h("p", { class: "help" }, "Running its soups…"));
      const profile = await measure(rule).finally(() => wanted() && fill(chosen));
      if (!wanted()) return;
      fill(chosen, ...details(model, profile, browse));
      chosen.scrollIntoView({ block: "nearest" });
    }
    /** @type {RuleList} */
    const { rules } = await json("catalogue/rules");
    for (const [done, each] of rules.entries()) {
      if (!wanted()) return;
      setText(progress, `Measuring rule ${done + 1} of ${rules.length}…`);
      // One at a time, so that leaving stops the work.
      // oxlint-disable-next-line no-await-in-loop
      await measure(each);
    }
    if (wanted()) setText(progress, "");
  };
  return {
    element,
    /** @param {string} rule */
    show(rule) {
      const visit = ++visits;
      const wanted = () => visit === visits;
      box.show(rule);
      for (const each of [chosen, progress, refusal.element]) fill(each);
      work(rule, wanted).catch((error) => wanted() && refusal.say(error));
    },
    stop: () => void visits++,
  };
}

/**
 * @param {Profile[]} profiles
 * @param {(rule: string) => unknown} choose
 */
function rankingTable(profiles, choose) {
  const slowness = (/** @type {Profile} */ it) => it.settles * (it.settling_time ?? 0);
  const rows = profiles
    .toSorted((a, b) => b.likeness - a.likeness || slowness(b) - slowness(a))
    .map((it) => [
      button(it.rule, () => choose(it.rule), { look: "quiet" }),
      count(it.likeness),
      percent(Math.round(100 * it.settles) / 100),
      figure(it.settling_time),
      it.gliders_per_soup.toFixed(2),
      percent(it.critical_density),
    ]);
  return table(
    ["Rule", "Likeness to Life", "Soups that settle", "Settling time", "Gliders a soup", "Explodes from"],
    rows,
  );
}

/**
 * @param {Model} model
 * @param {Profile} profile
 * @param {(rule: string) => unknown} browse
 */
function details(model, { rule, summary, densities }, browse) {
  const rows = densities.map((it) => [
    button(percent(it.density), () => open(model, it.share).catch(complain), {
      icon: "play",
      look: "quiet",
      name: `Open a soup of ${percent(it.density)}`,
    }),
    ...[it.soups, it.settled, it.exploded, it.settling_time, it.gliders].map(figure),
  ]);
  return [
    h("h2", {}, rule),
    h("p", { class: "about" }, summary),
    h("div", { class: "table" }, table(["Density", "Soups", "Settled", "Exploded", "Settling time", "Gliders"], rows)),
    button("What flies in it", () => browse(rule), { icon: "catalogue" }),
  ];
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
function table(headings, rows) {
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, ...rows.map((row) => h("tr", {}, ...row.map((cell) => h("td", {}, cell))))),
  );
}
