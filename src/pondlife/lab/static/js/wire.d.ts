// Generated from the Pydantic models by `python -m tests.lab.wire_types`.

export interface Acknowledge {
  id?: number | null;
  type: "acknowledge";
}

export interface Act {
  id?: number | null;
  type: "undo" | "redo" | "reset" | "identify";
}

export interface Create {
  id?: number | null;
  type: "create";
  automaton: string;
  preset?: string | null;
}

export interface Enclose {
  id?: number | null;
  type: "enclose";
  eye: number[];
  normals: number[][];
  within?: Sites | null;
}

export interface Fill {
  id?: number | null;
  type: "fill";
  density: string;
}

export interface GoTo {
  id?: number | null;
  type: "go_to";
  generation: string;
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

export interface Manage {
  id?: number | null;
  type: "clear" | "make_opening" | "share";
}

export interface MapRequest {
  origin: string;
  seed: number;
  across?: string;
  down?: string;
  start?: number;
}

export interface Measure {
  id?: number | null;
  type: "measure";
}

export interface Outline {
  id?: number | null;
  type: "outline";
  region: Sites | null;
}

export interface Pace {
  id?: number | null;
  type: "pace";
  rate: number | null;
  power?: number;
}

export interface Place {
  id?: number | null;
  type: "place";
  centre: number[];
  mode?: "or" | "copy" | "xor";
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

export interface Randomise {
  id?: number | null;
  type: "randomise";
  scope: string;
  reset?: boolean;
}

export interface Recall {
  id?: number | null;
  type: "recall";
  name: string;
}

export interface Reorient {
  id?: number | null;
  type: "reorient";
  axis: 0 | 1 | 2;
  quarters: -1 | 0 | 1;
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

export interface Stamp {
  id?: number | null;
  type: "stamp";
  name: string;
  automaton?: string | null;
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

export interface SurveyRequest {
  origin: string;
  seed: number;
}

export interface Track {
  id?: number | null;
  type: "follow_cell" | "leave_cell" | "tell_cell";
}

export interface Update {
  id?: number | null;
  type: "update";
  keywords: Record<string, boolean | number | string>;
}

export interface UseSelection {
  id?: number | null;
  type: "select_all" | "shrink" | "copy" | "cut" | "clear_inside" | "clear_outside" | "share_selection" | "lift" | "let_go" | "open_floating";
}

export interface Walk {
  id?: number | null;
  type: "walk";
  phase: number | null;
}

export interface Arrow {
  start: number[];
  end: number[];
  role: "counted" | "skipped" | "member" | "blocked" | "ingest" | "move" | "release" | "birth" | "death";
  label: string;
}

export interface AutomatonInfo {
  name: string;
  title: string;
  summary: string;
  credit: string;
  dimensions: number;
  legend: Kind[];
  brushes: Brush[];
  traits: TraitInfo[];
  events: Kind[];
  presets: PresetInfo[];
  parameters: ParameterInfo[];
  topologies: string[];
  offered_sides: number[];
  layouts: string[];
  exports: ExportInfo[];
}

export interface AxisInfo {
  name: string;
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

export interface CellAnimation {
  frames: number[][];
  displacement: number[];
  states: number[][];
  colours: number[][];
}

export interface Concluded {
  answer: string;
  sentence: string;
  examples: Example[];
}

export interface ConditionInfo {
  count: number;
  letter: string;
  sites: string;
}

export interface Declarations {
  automata: AutomatonInfo[];
  upload_bytes: number;
}

export interface DensityRow {
  density: number;
  soups: number;
  settled: number;
  exploded: number;
  settling_time: number | null;
  population: number | null;
  gliders: number;
  share: string;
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

export interface Example {
  description: string;
  share: string;
}

export interface ExportInfo {
  name: string;
  label: string;
  suffix: string;
  section: string;
  help: string;
  recorded: boolean;
}

export interface FlatAnimation {
  size: number[];
  frames: string[];
}

export interface Floating {
  type: "floating";
  pattern: FloatingInfo | null;
}

export interface FloatingInfo {
  name: string;
  title: string;
  size: number[];
  population: number;
  centre: number[] | null;
  stamp: boolean;
  preview: Preview;
}

export interface Followed {
  cell: string;
  sentence: string;
  site: number[] | null;
  hidden: boolean;
}

export interface FormField {
  name: string;
  label: string;
  example: string;
  choices: string[];
  prefilled: boolean;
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

export interface Kind {
  name: string;
  label: string;
  colour: number[];
}

export interface MapPiece {
  axes: AxisInfo[];
  columns: string[];
  rows: string[];
  tiles: Tile[];
}

export interface MapVerdict {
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

export interface NeighbourhoodInfo {
  letter: string;
  title: string;
  neighbours: number;
  conditions: ConditionInfo[];
}

export interface ObjectCard {
  code: string;
  name: string;
  heading: string;
  size: string;
  output: string;
  laws: string;
  published: string;
  credit: string;
  new: boolean;
  variants: number;
  population: number;
  rule: string;
  rule_min: string;
  rule_max: string;
  soup: string;
  animation: CellAnimation;
}

export interface ObjectPage {
  total: number;
  skipped: number;
  more: boolean;
  kinds: Record<string, number>;
  automata: Record<string, string>;
  speeds: string[];
  objects: ObjectCard[];
}

export interface OpeningInfo {
  layout: string;
  density: number;
  seed: string;
  soup_size: number[] | null;
}

export interface OptionInfo {
  name: string;
  sign: string;
}

export interface ParameterInfo {
  name: string;
  label: string;
  help: string;
  group: string;
  scopes: string[];
  kind: "switch" | "integer" | "choice" | "seed" | "rule";
  low: number;
  high: number;
  usual: number[];
  zero_means: string;
  options: string[];
  neighbourhoods: NeighbourhoodInfo[];
  any_family: boolean;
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

export interface PlanForm {
  name: string;
  title: string;
  summary: string;
  fields: FormField[];
  mapped: boolean;
  lack: string;
}

export interface PlanForms {
  plans: PlanForm[];
}

export interface Pointers {
  start: number[];
  size: number[];
  ways: string;
}

export interface PresetInfo {
  name: string;
  title: string;
  summary: string;
}

export interface Preview {
  picture: Picture;
  data: string;
}

export interface Profile {
  rule: string;
  summary: string;
  likeness: number;
  settles: number;
  density: number | null;
  settling_time: number | null;
  gliders_per_soup: number;
  critical_density: number | null;
  densities: DensityRow[];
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

export interface RuleList {
  rules: string[];
}

export interface RuleMap {
  rows: number;
  columns: number;
  untried: string;
  verdicts: MapVerdict[];
  squares: Square[];
}

export interface SearchStatus {
  state: "idle" | "running" | "pausing" | "paused" | "finished";
  options: Record<string, string>;
  failure: string;
  compiling: boolean;
  stage: string;
  trial: string;
  trials: number;
  share: number;
  rate: number;
  seconds_left: number | null;
  kind: string;
  found: number;
  conclusion: Concluded | null;
}

export interface Selection {
  type: "selection";
  region: Region | null;
  population: number | null;
}

export interface Square {
  rule: string;
  row: number;
  column: number;
  verdict: number;
  gliders: number;
  opens: string;
  action: string;
}

export interface StoredWorld {
  world: string;
  label: string;
  automaton: string;
  title: string;
  generation: string;
  changed: number;
  shown: boolean;
}

export interface StoredWorlds {
  worlds: StoredWorld[];
  label_length: number;
}

export interface Tally {
  label: string;
  kinds: number[];
}

export interface Tile {
  verdict: "dying" | "freezing" | "cycling" | "travelling" | "boiling" | "lively";
  caption: string;
  share: string;
  shape: number[];
  picture: string;
  colours: number[][];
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

export interface Welcome {
  type: "welcome";
  world: string;
  fresh: boolean;
}

export interface WorldState {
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
  settings: Record<string, boolean | string>;
  exports: ExportInfo[];
  opening: OpeningInfo;
  remarks: string[];
  scopes: string[];
  can_undo: boolean;
  can_redo: boolean;
}

export type Command = Acknowledge | Look | LookWhole | Measure | Select | Walk | PointOut | Track | Play | Pace | Step | Seek | Stroke | Act | Manage | GoTo | Update | Randomise | Create | Recall | Outline | Enclose | UseSelection | Fill | Reorient | Place | Stamp;

export type Notice = Welcome | Reply | Busy | WorldState | Trend | Inspection | Markings | Selection | Floating;
