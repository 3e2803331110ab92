// What the server sends: see controls.py, stage.py and blobs.py.

type Value = number | boolean | string | number[] | string[];
type Values = Record<string, Value>;
type Changes = Record<string, Value | null>; // null takes the parent's value
type Vector = number[];

interface Card {
  name: string;
  title: string;
  builtIn: boolean;
  effect: string;
  description: string;
  stamp?: string;
  error?: string;
  data?: string; // in a static site
  picture?: string;
}

interface Control {
  key: string;
  kind: string;
  label: string;
  group: string;
  meaning: string;
  source: boolean; // it says what a map or a bake is made from
  default: Value;
  remakes: boolean; // the server has to make something again
  low: number;
  high: number;
  bounded?: boolean;
  choices?: string[];
  featured?: boolean;
  needs?: Values;
  unseen?: boolean;
}

interface Stages {
  vertex: string;
  fragment: string;
}

interface Look {
  title: string;
  file: string; // empty for a built-in preset
  stamp: string;
  parentName: string;
  reference?: string; // in a static site: how a preset extends it
  effect: string;
  domain: "canvas" | "surface" | "overlay";
  raw: boolean;
  animated: boolean;
  channels: string[];
  programs: Record<string, Stages>;
  uniforms: { key: string; name: string; kind: string; choices: string[]; linear: boolean; constant: boolean }[];
  controls: Control[];
  saved: Values;
  parent: Values;
  implied: Changes;
  asked: Changes; // added by the page: those that it was made with
}

interface PackedTexture {
  data: string;
  sizes: [number, number][];
  repeat: boolean;
  nearest: boolean;
  srgb: boolean;
}

interface PackedMesh {
  data: string;
  indices: number;
  streams: Record<string, { size: number; offset: number }>;
  parts: { first: number; count: number; uniforms?: Uniforms; texture?: PackedTexture }[];
}

interface Stage {
  rough: boolean;
  uniforms: Uniforms;
  baked: Values;
  textures: Record<string, PackedTexture>;
  maps: Record<string, string>; // the names in `textures` of the preset's own
  bytes: Map<string, Uint8Array<ArrayBuffer>>; // added by the page
}

interface FlatStage extends Stage {
  zoom: number;
  whole?: Vector;
  place: { line: number; depth: number; lift: number; headroom: number };
  play: "" | "splashes" | "rings";
}

interface SolidStage extends Stage {
  mesh: PackedMesh;
  bounds: [Vector, Vector];
  camera: { target: Vector; back: Vector; distance: number; fov: number; aspect: number };
  sun: Vector;
}

interface Fault {
  message: string;
  key?: string; // of the change that caused it
}

interface Heard {
  look?: Look;
  stage?: Stage;
  progress?: { label: string; share: number };
  warning?: string;
}

interface Ask {
  preset?: string;
  changes?: Changes;
  setting?: string;
  stamp?: string;
  name?: string;
  answers?: string[];
}

interface Backend {
  live: boolean;
  project: { name: string; folder: string };
  cards(): Promise<Card[]>;
  picture(card: Card, signal: AbortSignal): Promise<string>;
  look(ask: Ask, hear: (event: Heard) => Promise<void>, signal: AbortSignal): Promise<unknown>;
  blob(name: string): Promise<Uint8Array<ArrayBuffer>>;
  watch(preset: string, changed: () => void, signal: AbortSignal): void;
}

interface Sorted {
  setting?: string;
  changes?: Changes;
  notes?: string[];
}

interface Outcome {
  conflicts?: { file: string; message: string; kind: string }[];
  folders?: { folder: string; target: string; written: number; status: string; problems: string[]; notes: string[] }[];
}

// The page's own.

type Uniform = number | boolean | number[] | WebGLTexture;
type Uniforms = Record<string, Uniform>;

/** A preset, ready to draw. */
interface Subject {
  look: Look;
  stage: Stage;
  values: Values;
}

/** How it is looked at. Both sides of a comparison share it. */
interface View {
  time: number;
  channel: string;
  touches: { x: number; y: number; time: number }[]; // in shares of the picture
  line?: number;
  place?: FlatStage["place"];
  turn: number;
  tilt: number;
  zoom: number;
  shift: Vector; // of the camera's target, in its distances
  sun?: Vector;
}

interface Widget {
  element: HTMLElement;
  show(value: Value): void;
}

/** `done` is false while a drag goes on, so that the whole drag is one step to undo. */
type Setter = (value: Value, done: boolean) => void;
