// Generated from the Pydantic models by `python -m tests.lab.wire_types`.

export interface Acknowledge {
  id?: number | null;
  type: "acknowledge";
}

export interface Act {
  id?: number | null;
  type: "undo" | "redo" | "reset" | "identify";
}

export interface Look {
  id?: number | null;
  type: "look";
  start: number[];
  size: number[];
  shrink: number;
}

export interface LookWhole {
  id?: number | null;
  type: "look_whole";
}

export interface Measure {
  id?: number | null;
  type: "measure";
}

export interface Pace {
  id?: number | null;
  type: "pace";
  rate: number | null;
  power?: number;
}

export interface Play {
  id?: number | null;
  type: "play";
  playing: boolean;
}

export interface PointOut {
  id?: number | null;
  type: "point_out";
  region: Sites | null;
}

export interface Seek {
  id?: number | null;
  type: "seek";
  steps: number;
}

export interface Select {
  id?: number | null;
  type: "select";
  site: number[] | null;
}

export interface Sites {
  start: number[];
  size: number[];
}

export interface Step {
  id?: number | null;
  type: "step";
  by: -1 | 1;
}

export interface Stroke {
  id?: number | null;
  type: "stroke";
  path: number[][];
  brush: string;
  side?: number;
  normal?: 0 | 1 | 2;
  traits?: Record<string, string>;
  stroke?: string | null;
}

export interface Track {
  id?: number | null;
  type: "follow_cell" | "leave_cell" | "tell_cell";
}

export interface Walk {
  id?: number | null;
  type: "walk";
  phase: number | null;
}

export interface Aim {
  turn: number | null;
  tilt: number | null;
  zoom: number;
  target: number[] | null;
  distance: number | null;
  follow: boolean | null;
  followed: number[] | null;
  turns: number;
}

export interface Arrow {
  start: number[];
  end: number[];
  role: "counted" | "skipped" | "member" | "blocked" | "ingest" | "move" | "release" | "birth" | "death";
  label: string;
}

export interface Brush {
  name: string;
  label: string;
  states: number[];
  kind: number;
}

export interface Busy {
  type: "busy";
  compiling: boolean;
}

export interface Description {
  name: string;
  title: string;
  summary: string;
  credit: string;
  dimensions: number;
  legend: Kind[];
  brushes: Brush[];
  traits: TraitInfo[];
  events: Kind[];
}

export interface Evidence {
  site: number[];
  kind: string;
  neighbourhood: number[];
  sentences: string[];
  marks: Mark[];
  arrows: Arrow[];
  trees: Tree[];
}

export interface Exact {
  last_generation: string;
  counts: string[];
}

export interface Followed {
  cell: string;
  sentence: string;
  site: number[] | null;
  hidden: boolean;
}

export interface Frame {
  type: "frame";
  run: string;
  picture: Picture;
  whole: boolean;
  generation: string;
  steps: number;
  end: number;
  goal: number | null;
  rate: number;
  counts: number[];
  figures: Record<string, number>;
  exact: Exact | null;
}

export interface Inspection {
  type: "inspection";
  evidence: Evidence | null;
  phase: PhaseInfo | null;
}

export interface Keepsake {
  label: string;
  name: string;
  is_text: boolean;
  notes: string[];
  data: string;
}

export interface Kind {
  name: string;
  label: string;
  colour: number[];
}

export interface Mark {
  position: number[];
  role: "counted" | "skipped" | "member" | "blocked" | "ingest" | "move" | "release" | "birth" | "death";
  label: string;
}

export interface Markings {
  type: "markings";
  pointers: Pointers | null;
  followed: Followed | null;
}

export interface OptionInfo {
  name: string;
  sign: string;
}

export interface PhaseInfo {
  index: number;
  titles: string[];
  sentence: string;
  arrows: Arrow[];
}

export interface Picture {
  form: "grid" | "points" | "bits";
  start: number[];
  shape: number[];
  shrink: number;
  shades: number[];
}

export interface Pointers {
  start: number[];
  size: number[];
  ways: string;
}

export interface Recording {
  automaton: Description;
  states: State[];
  streams: Streams;
  fps: number;
  lap: number[] | null;
  aim: Aim;
  theme: Theme | null;
  notation: string;
  notes: string[];
  share: string;
  share_notes: string[];
  keepsakes: Keepsake[];
}

export interface Region {
  start: number[];
  size: number[];
}

export interface Reply {
  type: "reply";
  id: number | null;
  error: string;
  text: string;
  notes: string[];
  region: Region | null;
}

export interface State {
  type: "state";
  automaton: string;
  title: string;
  comments: string;
  run: string;
  window: Region;
  size: number[];
  edges: string[];
  legend: Kind[];
  brushes: Brush[];
  tallies: Tally[];
  composition: string[];
  has_phases: boolean;
  has_identities: boolean;
  can_leap: boolean;
  first_generation: string;
  playing: boolean;
  rate: number | null;
  stride: number;
}

export interface Still {
  steps: number;
  generation: string;
  state: number;
  picture: Picture;
  window: Region;
  counts: string[];
  events: number[];
  figures: Record<string, number>;
  caption: string;
  changes: number;
  predicted: boolean;
}

export interface Streams {
  stills: string;
  gaps: string;
  values: string;
}

export interface Tally {
  label: string;
  kinds: number[];
}

export interface Theme {
  background: number[];
  ink: number[];
  light: boolean;
  ramp: number[][];
}

export interface TraitInfo {
  name: string;
  label: string;
  options: OptionInfo[];
}

export interface Tree {
  label: string;
  children: Tree[];
}

export interface Trend {
  type: "trend";
  steps: number[];
  counts: number[][];
  events: number[][];
  gaps: number[];
}

export type Command = Acknowledge | Look | LookWhole | Measure | Select | Walk | PointOut | Track | Play | Pace | Step | Seek | Stroke | Act;

export type Notice = Reply | Busy | State | Trend | Inspection | Markings;
