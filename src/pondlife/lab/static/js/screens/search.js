/** The Search screen. The search belongs to the server, so every tab sees the same one. */

/** @import { Model } from "../model.js" */
/** @import { SearchOptions, SearchStatus } from "../wire.js" */
import { json } from "../api.js";
import { go } from "../router.js";
import { fill, h, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button, choices, complaint, field, group } from "../ui/widgets.js";
import { brief, clock, count, reason } from "../ui/words.js";
import { recentGliders } from "./recent.js";
import { ruleMap } from "./rule-map.js";
import { visit } from "./world.js";

const POLL_MS = { running: 600, resting: 3000 };
const NEWEST_MS = 4000;
const PLANS = {
  deep: "Small symmetric soups, with more given to the rules that keep yielding.",
  funnel: "Large random soups in every rule at four densities, then a second round for the promising ones.",
};
const STATES = { idle: "Ready", running: "Searching", pausing: "Pausing…", paused: "Paused", finished: "Finished" };

/** @param {Model} model */
export function searchScreen(model) {
  const refusal = complaint();
  const form = optionsForm(() => show());
  const map = ruleMap((name) => visit(model, { type: "recall", name }));
  const recent = recentGliders(model, 8);
  const figures = { trials: h("b"), rate: h("b"), left: h("b"), gliders: h("b") };
  const [doing, stage, failure] = [
    h("h3", { role: "status" }),
    h("span", { class: "help" }),
    h("p", { class: "complaint" }),
  ];
  const progress = h("progress", { max: 1, value: 0, "aria-label": "Progress" });
  const main = button("Start", () => refusal.watch(startOrPause()), { icon: "play", look: "primary" });
  const found = group(
    "Newest gliders",
    [button("Open the catalogue", () => go("catalogue"), { look: "quiet" })],
    recent.element,
  );
  found.hidden = true;
  /** @type {SearchStatus | null} */
  let status = null;
  let [timer, mapped, listed, listedAt] = [0, "", 0, 0];

  const startOrPause = async () => {
    status = await (status?.state === "running"
      ? json("search/pause", "")
      : json("search", JSON.stringify(form.read())));
    show();
    poll();
  };

  const show = () => {
    if (!status) return;
    const running = status.state === "running" || status.state === "pausing";
    if (running) form.write(status.options);
    const resumes = status.state === "paused" && JSON.stringify(form.read()) === JSON.stringify(status.options);
    const label = running ? "Pause" : resumes ? "Resume" : "Start";
    if (main.textContent !== label) fill(main, icon(running ? "pause" : "play"), label);
    form.element.disabled = running;
    setText(doing, status.compiling ? "Compiling for this machine…" : STATES[status.state]);
    setText(stage, status.stage);
    setText(failure, status.failure);
    progress.value = status.share;
    setText(figures.trials, count(status.trials));
    setText(figures.rate, running && status.rate ? brief(status.rate) : "–");
    setText(figures.left, status.seconds_left === null ? "–" : clock(status.seconds_left));
    setText(figures.gliders, count(status.gliders));
  };

  const refresh = async () => {
    /** @type {SearchStatus} */
    const latest = await json("search");
    if (!status) form.write(latest.options);
    status = latest;
    show();
    const progressed = JSON.stringify([latest.options, latest.trials, latest.state]);
    if (progressed !== mapped) map.show(await json("search/map"));
    mapped = progressed;
    // Slowly, or the thumbnails would be gone before anyone could pick one.
    if (latest.gliders !== listed && (!listed || Date.now() - listedAt > NEWEST_MS)) {
      [listed, listedAt] = [await recent.refresh(), Date.now()];
    }
    found.hidden = !listed;
  };

  const poll = async () => {
    clearTimeout(timer);
    if (element.hidden) return;
    await refresh().catch((error) => setText(failure, reason(error)));
    clearTimeout(timer);
    timer = setTimeout(
      poll,
      status?.state === "running" || status?.state === "pausing" ? POLL_MS.running : POLL_MS.resting,
    );
  };

  const tally = (/** @type {HTMLElement} */ figure, /** @type {string} */ label) =>
    h("li", {}, figure, h("span", {}, label));
  const tallies = h(
    "ul",
    { class: "tallies" },
    tally(figures.gliders, "gliders in the catalogue"),
    tally(figures.trials, "soups tried"),
    tally(figures.rate, "soups a second"),
    tally(figures.left, "time left"),
  );
  const about = "Run soups across thousands of 3D Life rules, and keep every shape that travels.";
  const element = h(
    "div",
    { class: "page" },
    h("header", {}, h("h1", {}, "Hunt for gliders"), h("p", { class: "about" }, about)),
    h(
      "div",
      { class: "search-layout" },
      h("div", { class: "card" }, group("Plan", [], form.element, main, refusal.element)),
      h(
        "div",
        { class: "card" },
        h("section", { class: "group" }, h("div", { class: "row spread" }, doing, stage), progress, failure, tallies),
        group("Rule space", [], map.element),
        found,
      ),
    ),
  );
  return { element, enter: poll };
}

/** @param {() => void} changed */
function optionsForm(changed) {
  let plan = /** @type {SearchOptions["plan"]} */ ("deep");
  const box = (/** @type {string} */ placeholder) =>
    h("input", { type: "text", class: "half", spellcheck: "false", placeholder, input: changed });
  const boxes = {
    birth: box("5-9"),
    survival: box("4-10"),
    rule: box("B5/S4,5"),
    density: box("3%, 6%, 12%, 24%"),
    minutes: box("5"),
    seed: box("0"),
  };
  const names = /** @type {(keyof typeof boxes)[]} */ (Object.keys(boxes));
  const help = h("p", { class: "help" });
  const density = field("Densities", { beside: boxes.density });
  const minutes = field("Minutes", { beside: boxes.minutes });
  /** @type {[typeof plan, string][]} */
  const options = [
    ["deep", "Deep hunt"],
    ["funnel", "Funnel"],
  ];
  const plans = choices("Plan", options, (chosen) => (choose(chosen), changed()));
  const choose = (/** @type {typeof plan} */ chosen) => {
    plans.show((plan = chosen));
    setText(help, PLANS[plan]);
    density.hidden = plan === "deep";
    minutes.hidden = plan !== "deep";
  };
  choose(plan);
  return {
    element: h(
      "fieldset",
      { class: "stack" },
      plans.element,
      help,
      field("Birth counts", { beside: boxes.birth }),
      field("Survival counts", { beside: boxes.survival }),
      field("Or just these rules", { beside: boxes.rule }),
      density,
      minutes,
      field("Seed", { beside: boxes.seed }),
    ),
    read: () => ({
      plan,
      ...Object.fromEntries(
        names.map((name) => [name, boxes[name].closest(".field[hidden]") ? "" : boxes[name].value.trim()]),
      ),
    }),
    /** @param {SearchOptions} given */
    write(given) {
      choose(given.plan);
      for (const name of names) boxes[name].value = given[name];
    },
  };
}
