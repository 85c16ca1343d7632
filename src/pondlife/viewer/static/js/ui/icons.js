/** Line icons on a 24-unit square. */

const PATHS = {
  play: "M8 5.5v13l11-6.5z",
  pause: "M7 5.5h3v13H7zM14 5.5h3v13h-3z",
  step: "M6.5 6.5v11l8.5-5.5zM18 6v12",
  back: "M17.5 6.5v11L9 12zM6 6v12",
  jump: "M3.5 17.5a8 8 0 0 1 15.6-2.6M14.8 14l4.6 1.6 1.8-4.6M3.5 20.5h.1M19.5 20.5h.1",
  reset: "M4.5 12a7.5 7.5 0 1 0 2.4-5.5L4.5 9M4.5 4.5V9H9",
  undo: "M9 5 4.5 9.5 9 14M4.5 9.5H14a5 5 0 0 1 0 10h-3",
  redo: "m15 5 4.5 4.5L15 14M19.5 9.5H10a5 5 0 0 0 0 10h3",
  dice: "M8 4h8a4 4 0 0 1 4 4v8a4 4 0 0 1-4 4H8a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4zM8.5 8.5h.1M15.5 8.5h.1M12 12h.1M8.5 15.5h.1M15.5 15.5h.1",
  lively: "M10 5.5 11.8 11l5.7 2-5.7 2L10 20.5 8.2 15l-5.7-2 5.7-2zM18 3.5v5M15.5 6h5",
  move: "M12 3.5v17M3.5 12h17M9.5 6 12 3.5 14.5 6M9.5 18l2.5 2.5 2.5-2.5M6 9.5 3.5 12 6 14.5M18 9.5l2.5 2.5-2.5 2.5",
  draw: "m4.5 19.5 1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5L9 18.5zM14 6.5l3.5 3.5",
  inspect: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM12 3v5M12 16v5M3 12h5M16 12h5",
  select:
    "M4.5 8V4.5H8M10.7 4.5h2.6M16 4.5h3.5V8M19.5 10.7v2.6M19.5 16v3.5H16M13.3 19.5h-2.6M8 19.5H4.5V16M4.5 13.3v-2.6",
  cut: "M7 14.5a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2zM17 14.5a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2zM8.6 15 17 4M15.4 15 7 4",
  copy: "M10.5 8.5h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM15 4.5H7A2.5 2.5 0 0 0 4.5 7v8",
  paste: "M9 5.5H7.5a2 2 0 0 0-2 2v11a2 2 0 0 0 2 2h9a2 2 0 0 0 2-2v-11a2 2 0 0 0-2-2H15M9 3.5h6v4H9z",
  clockwise: "M5 20v-7a5 5 0 0 1 5-5h9M15 4l4 4-4 4M11 15.5h4.5V20H11z",
  anticlockwise: "M19 20v-7a5 5 0 0 0-5-5H5M9 4 5 8l4 4M13 15.5H8.5V20H13z",
  "flip-x": "M12 3.5v17M9 7.5v9H3.5zM15 7.5v9h5.5z",
  "flip-y": "M3.5 12h17M7.5 9h9V3.5zM7.5 15h9v5.5z",
  "flip-z": "M3.5 12h17M12 3.5l5 2.7L12 9 7 6.2zM12 15l5 2.8-5 2.7-5-2.7z",
  erase: "M5 7h14M9.5 7V4.5h5V7M6.8 7l.8 12.5h8.8L17.2 7",
  stamp: "M5 20h14M5.5 16.5v-3H10V10a3.3 3.3 0 1 1 4 0v3.5h4.5v3z",
  up: "m6 14.5 6-6 6 6",
  down: "m6 9.5 6 6 6-6",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M4.5 9V4.5H9M15 4.5h4.5V9M19.5 15v4.5H15M9 19.5H4.5V15",
  follow: "M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM2.8 12C5 8 8.2 6 12 6s7 2 9.2 6c-2.2 4-5.4 6-9.2 6s-7-2-9.2-6z",
  open: "M3.5 7a2 2 0 0 1 2-2h4l2 2.5h7a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2h-13a2 2 0 0 1-2-2z",
  save: "M12 4v11M7.5 10.5 12 15l4.5-4.5M5 19.5h14",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3A4 4 0 0 0 13 5.3l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3a4 4 0 0 0 5.7 5.7l1-1",
  keys: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM9.6 9.8a2.5 2.5 0 1 1 3.6 2.2c-.8.4-1.2.9-1.2 1.6M12 16.5h.01",
  rules: "M9.5 7h10M9.5 12h10M9.5 17h10M5 7h.1M5 12h.1M5 17h.1",
  close: "m6.5 6.5 11 11M17.5 6.5l-11 11",
  previous: "m14.5 6-6 6 6 6",
  next: "m9.5 6 6 6-6 6",
  collection: "M4.5 4.5h6v6h-6zM13.5 4.5h6v6h-6zM4.5 13.5h6v6h-6zM13.5 13.5h6v6h-6z",
  world: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM13.5 8a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8.5 14.5h.1",
  search: "M10.5 4.5a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM15 15l5 5",
  catalogue: "m12 3.5 7.5 4.2v8.6L12 20.5l-7.5-4.2V7.7zM4.5 7.7 12 12l7.5-4.3M12 12v8.5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", `icon icon-${name}`);
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
