/** The Search screen. The search belongs to the server, so every tab sees the same one. */

/** @import { Model } from "../model.js" */
/** @import { PlanForms, SearchStatus } from "../wire.js" */
import { json } from "../api.js";
import { go } from "../router.js";
import { fill, h, setText } from "../../../../viewer/static/js/ui/dom.js";
import { icon } from "../../../../viewer/static/js/ui/icons.js";
import { button, complaint, group } from "../../../../viewer/static/js/ui/widgets.js";
import { brief, clock, count, reason } from "../../../../viewer/static/js/ui/words.js";
import { conclusionView } from "./conclusion.js";
import { recentFinds } from "./recent.js";
import { ruleMap } from "./rule-map.js";
import { searchForm } from "./search-form.js";
import { visit } from "./world.js";

const POLL_MS = { running: 600, resting: 3000 };
const NEWEST_MS = 4000;
const STATES = { idle: "Ready", running: "Searching", pausing: "Pausing…", paused: "Paused", finished: "Finished" };

/** @param {Model} model */
export function searchScreen(model) {
  const refusal = complaint();
  const options = h("div");
  /** @type {ReturnType<typeof searchForm> | undefined} */
  let form;
  const map = ruleMap((name) => visit(model, { type: "recall", name }));
  const mapGroup = group("Rule space", [map.tools], map.element);
  const recent = recentFinds(model, 8);
  const figures = { trials: h("b"), rate: h("b"), left: h("b"), found: h("b") };
  const [sought, tried, pace] = [h("span"), h("span"), h("span")];
  const conclusion = conclusionView(model);
  const [doing, stage, failure] = [
    h("h3", { role: "status" }),
    h("span", { class: "help" }),
    h("p", { class: "complaint" }),
  ];
  const progress = h("progress", { max: 1, value: 0, "aria-label": "Progress" });
  // It turns from Start into Pause, so the second click of a double-click would undo the first.
  const click = (/** @type {MouseEvent} */ { detail }) => detail < 2 && !asking && refusal.watch(startOrPause());
  const main = h("button", { type: "button", class: "button primary", disabled: true, click }, icon("play"), "Start");
  const found = group(
    "Newest finds",
    [button("Open the catalogue", () => go("catalogue"), { look: "quiet" })],
    recent.element,
  );
  found.hidden = true;
  /** @type {SearchStatus | null} */
  let status = null;
  let [timer, mapped, listed, listedKind, listedAt] = [0, "", 0, "glider", 0];
  let [asking, polls] = [false, 0];
  const running = () => status?.state === "running" || status?.state === "pausing";

  const startOrPause = async () => {
    if (!form) return;
    [asking, polls] = [true, polls + 1]; // an answer that is on its way is out of date
    try {
      status = await (running() ? json("search/pause", "") : json("search", JSON.stringify(form.read())));
      doing.scrollIntoView({ block: "center" }); // a long form may have pushed it off the screen
    } finally {
      asking = false;
      show();
      poll();
    }
  };

  const show = () => {
    if (!status || !form) return;
    if (running()) form.write(status.options);
    const label = running() ? "Pause" : status.state === "paused" && form.holds(status.options) ? "Resume" : "Start";
    if (main.textContent !== label) fill(main, icon(running() ? "pause" : "play"), label);
    [main.disabled, form.element.disabled] = [!running() && !form.canRun(), running()];
    mapGroup.hidden = !form.isMapped();
    setText(doing, status.compiling ? "Compiling for this machine…" : STATES[status.state]);
    setText(stage, status.stage);
    setText(failure, status.failure);
    progress.value = status.share;
    setText(figures.trials, count(status.trials));
    setText(figures.rate, running() && status.rate ? brief(status.rate) : "–");
    setText(figures.left, status.seconds_left === null ? "–" : clock(status.seconds_left));
    setText(figures.found, count(status.found));
    setText(sought, `${status.kind}s in the catalogue`);
    setText(tried, `${status.trial}s tried`);
    setText(pace, `${status.trial}s a second`);
    conclusion.show(status.conclusion);
  };

  const refresh = async (/** @type {number} */ ticket) => {
    /** @type {[SearchStatus, PlanForms | null]} */
    const [latest, forms] = await Promise.all([json("search"), form ? null : json("search/plans")]);
    if (ticket !== polls) return;
    if (forms) fill(options, (form = searchForm(forms.plans, show)).element);
    if (forms) form?.write(latest.options);
    status = latest;
    show();
    const progressed = JSON.stringify([latest.options, latest.trials, latest.state, latest.found]);
    if (progressed !== mapped) {
      const squares = await json("search/map");
      if (ticket !== polls) return;
      map.show(squares);
      mapped = progressed;
    }
    // Slowly, or the thumbnails would be gone before anyone could pick one.
    if (latest.kind !== listedKind || (latest.found !== listed && (!listed || Date.now() - listedAt > NEWEST_MS))) {
      [listed, listedKind, listedAt] = [await recent.refresh(latest.kind), latest.kind, Date.now()];
    }
    found.hidden = !listed;
  };

  const poll = async () => {
    clearTimeout(timer);
    if (element.hidden || asking) return;
    const [ticket, began] = [++polls, performance.now()];
    await refresh(ticket).catch((error) => setText(failure, reason(error)));
    // A map of very many rules must not take the processor from the search that fills it.
    const pause = Math.max(running() ? POLL_MS.running : POLL_MS.resting, 2 * (performance.now() - began));
    if (ticket === polls) timer = setTimeout(poll, pause);
  };

  const tally = (/** @type {HTMLElement} */ figure, /** @type {HTMLElement} */ label) => h("li", {}, figure, label);
  const tallies = h(
    "ul",
    { class: "tallies" },
    tally(figures.found, sought),
    tally(figures.trials, tried),
    tally(figures.rate, pace),
    tally(figures.left, h("span", {}, "time left")),
  );
  const about =
    "Run soups across thousands of 3D Life rules, or in any other automaton, and keep what they leave. " +
    "Or ask the solver whether an object exists.";
  const element = h(
    "div",
    { class: "page" },
    h("header", {}, h("h1", {}, "Hunt for gliders and guns"), h("p", { class: "about" }, about)),
    h(
      "div",
      { class: "search-layout" },
      h("div", { class: "card" }, group("Plan", [], options, main, refusal.element)),
      h(
        "div",
        { class: "card" },
        h("section", { class: "group" }, h("div", { class: "row spread" }, doing, stage), progress, failure, tallies),
        conclusion.element,
        mapGroup,
        found,
      ),
    ),
  );
  return { element, enter: poll };
}
