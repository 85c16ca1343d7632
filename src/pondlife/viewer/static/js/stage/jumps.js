/** Notices when a world has jumped, by a reset, an undo, a seek or a new space, and so may have left the camera behind. */

/** @import { Model } from "../model.js" */

/**
 * @param {Model} model
 * @param {() => void} landed called at the first frame after a jump that is not on the way to somewhere else
 */
export function watchForJumps(model, landed) {
  /** @type {{ run: string, steps: number, playing: boolean, setting: string } | null} */
  let before = null;
  let jumped = false;
  model.on(["frame"], () => {
    const { frame, state } = model;
    if (!frame) return;
    const { run, steps, goal } = frame;
    const setting = JSON.stringify(model.setting);
    if (before?.run === run) {
      const played = (before.playing || state.playing) && goal === null;
      jumped ||= steps < before.steps || (steps > before.steps + 1 && !played) || setting !== before.setting;
    } else {
      jumped = false;
    }
    before = { run, steps, playing: state.playing, setting };
    if (!jumped || goal !== null) return;
    jumped = false;
    if (frame.counts.some(Boolean)) landed();
  });
}

/**
 * Whether a pattern is too small on screen to be made out.
 * @param {readonly number[]} size in cells
 * @param {number} scale CSS pixels to a cell
 */
export function isSpeck(size, scale) {
  return scale < 3 && Math.max(...size) * scale < 48;
}
