// Made from kartstep.h by `./dev bindings`. Do not edit.

export type Vector3 = readonly [x: number, y: number, z: number];

export type Vector4 = readonly [x: number, y: number, z: number, w: number];

/** A track or a session. */
export interface Handle<Type extends string> {
  readonly handleType: Type;
  readonly pointer: number;
}

export const API_VERSION = 2;
export const KART_RADIUS = 0.625;
export const RIDE_HEIGHT = 0.75;
export const OIL_RADIUS = 1.75;
export const TICKS_PER_SECOND = 30;
export const KARTS_MAX = 16;
/** Karts that one session may drive, for split screen. */
export const SEATS_MAX = 4;
export const DATAGRAM_BYTES_MAX = 1200;
export const MESSAGE_BYTES_MAX = 1024;

export const statusCodes = {
  ok: 0,
  /** No error, but nothing there: an index past the end, an empty queue, a miss, or no race yet. */
  none: 1,
  /** A null pointer, a bad size, or a number out of range. */
  errorArgument: -1,
  /** A file, name, address, key or option that cannot be used. */
  errorInput: -2,
  /** Not for this kind of session, or not just now. */
  errorState: -3,
  errorMemory: -4,
  errorInternal: -5,
} as const;
export type Status = keyof typeof statusCodes;

/** Handling models. `setInput` says how `grip` and the plane are steered. */
export const modelCodes = {
  dkr: 0,
  pod: 1,
  grip: 2,
  momentum: 3,
  /** A car, with the controls of `dkr`. */
  dkrExact: 4,
  /** The one that flies. Its pose may be at any attitude. */
  dkrPlane: 5,
  /** It hops and drifts with `drift`. */
  kart: 6,
} as const;
export type Model = keyof typeof modelCodes;

export const layoutCodes = {
  circuit: 0,
  /** Its one lap runs from a start line to a finish line. */
  sprint: 1,
  /** It has no path, lap or checkpoint. Its grid slots are spawn points. */
  arena: 2,
} as const;
export type Layout = keyof typeof layoutCodes;

export const surfaceCodes = {
  road: 0,
  grass: 1,
  sand: 2,
  ice: 3,
} as const;
export type Surface = keyof typeof surfaceCodes;

/** What lies on a track, and what a kart holds, in the classic game. For any game, see `Kind`. */
export const itemCodes = {
  none: 0,
  banana: 1,
  boost: 2,
  oil: 3,
} as const;
export type Item = keyof typeof itemCodes;

export const OnlineFlag = {
  /** Watch, without a seat. */
  spectate: 1,
  /** Wait in each lobby for `setReady`. */
  readyManually: 2,
  /** No socket and no clock: see `putDatagram`. */
  ownTransport: 4,
  /** Open a private room, unless there is a ticket. Friends give its `Connection.room` as theirs. */
  openRoom: 8,
  /** For any game that draws. While a frame is slow, a thread of the session's own keeps the connection and sends the controls last set, or a bot's, on time; a strict room still waits for the caller. What the caller reads changes only when it updates, and that update returns any error of the thread's. Not with `ownTransport`. */
  thread: 16,
} as const;

/** A skill is one of these, or 100 plus a strength in hundredths: 155 is between skilled and expert. */
export const skillCodes = {
  none: 0,
  novice: 1,
  skilled: 2,
  expert: 3,
  master: 4,
} as const;
export type Skill = keyof typeof skillCodes;

export const OfflineFlag = {
  /** Bots drive every kart. */
  spectate: 1,
  noContacts: 2,
  noBananas: 4,
  noBoosts: 8,
  noOil: 16,
  /** A cheat: twenty bananas count instead of ten. */
  vitaminB: 32,
  /** A cheat: bananas slow a kart. */
  bogusBananas: 64,
} as const;

export const Button = {
  accelerate: 1,
  brake: 2,
  /** A pod's boost, and a plane's R. */
  drift: 4,
  item: 8,
  recover: 16,
  /** The first of eight bits that are the game's own. The race ignores them. */
  game: 256,
} as const;

/** Offline races and replays are only ever `RACING`, countdown included, and then `RESULTS`. Online, `LOBBY` follows `RESULTS` if the room races again; otherwise `CLOSED` does, and the race can still be read. */
export const phaseCodes = {
  connecting: 0,
  lobby: 1,
  loading: 2,
  racing: 3,
  results: 4,
  closed: 5,
} as const;
export type Phase = keyof typeof phaseCodes;

export const endCodes = {
  none: 0,
  allFinished: 1,
  timeLimit: 2,
  finishWindow: 3,
  /** By the server, or where a replay of an unfinished race runs out. */
  stopped: 4,
  /** By the game's rules. */
  decided: 5,
} as const;
export type End = keyof typeof endCodes;

export const poseKindCodes = {
  /** To draw: between two ticks, with the network's corrections faded out. */
  smoothed: 0,
  /** Exactly as at `State.tick`. */
  latest: 1,
  /** Exactly as at `State.confirmedTick`. */
  confirmed: 2,
} as const;
export type PoseKind = keyof typeof poseKindCodes;

/** A shape to draw for a kind whose name you have no model for. */
export const lookCodes = {
  box: 0,
  balloon: 1,
  banana: 2,
  boost: 3,
  slick: 4,
  missile: 5,
  disc: 6,
  bomb: 7,
  mine: 8,
  bubble: 9,
  shield: 10,
  magnet: 11,
  bolt: 12,
  ball: 13,
  pillar: 14,
  ring: 15,
} as const;
export type Look = keyof typeof lookCodes;

/** What an object on the track is to a driver. */
export const roleCodes = {
  itemBox: 0,
  /** Worth taking whatever a kart holds. */
  collectible: 1,
  danger: 2,
  /** Such as a ball or a goal. */
  prop: 3,
} as const;
export type Role = keyof typeof roleCodes;

/** When a held item is best used. */
export const useCodes = {
  /** It is never held. */
  none: 0,
  boost: 1,
  /** With a kart in the line of fire. */
  shot: 2,
  /** With a kart ahead, within its range. */
  seeker: 3,
  trap: 4,
  shield: 5,
  /** With a kart within its range, on any side. */
  burst: 6,
  anytime: 7,
} as const;
export type Use = keyof typeof useCodes;

/** What a server can do to a kart. */
export const commandCodes = {
  boost: 0,
  spin: 1,
  impulse: 2,
  bananas: 3,
  slow: 4,
  stun: 5,
  shield: 6,
  place: 7,
  /** For no kart: the secret from which items are drawn. */
  reveal: 8,
} as const;
export type Command = keyof typeof commandCodes;

export const eventKindCodes = {
  /** `value` is the laps done. Never predicted. */
  lap: 0,
  /** Never predicted. */
  finish: 1,
  /** In classic. `value` is the index of the track's pickup. */
  pickup: 2,
  /** `value` is the item in classic, and else `none`. */
  itemUsed: 3,
  /** It began to touch one. */
  wallTouch: 4,
  crash: 5,
  /** `value` is the other kart. */
  kartTouch: 6,
  spinOut: 7,
  respawn: 8,
  /** `value` is the server's command, and `data` its name, such as "slow". A shield may have stopped it. */
  command: 9,
  /** Its roulette stopped. */
  itemReady: 10,
  hit: 11,
  /** A shield, or the grace after a hit, stopped one. */
  blocked: 12,
  /** Something of the kart's blew up. */
  blast: 13,
  /** `value` is the points gained, as an int32_t. */
  score: 14,
  /** Never predicted. */
  eliminated: 15,
  /** `value` means what a studio's own rules say. */
  game: 16,
  /** In any game but classic: it took a box or a banana. */
  collected: 99,
  /** `value` is the race's number. */
  raceLoaded: 100,
  /** Likewise. `data` is text: why it was stopped, if it was. */
  raceEnded: 101,
  /** The connection has its room and its ticket. */
  joined: 102,
  /** See `lobby`. */
  lobbyChanged: 103,
  choiceRefused: 104,
  /** `data` is from the game's own code on the server. */
  message: 105,
  /** The state at `tick` is wrong. Online, repair is automatic. */
  desynced: 106,
  /** A snapshot of `tick` came. Events just before it may be missing. */
  restored: 107,
  /** During a race, the room has another host, or a newcomer has taken a kart over and given it its name. */
  seatingChanged: 108,
} as const;
export type EventKind = keyof typeof eventKindCodes;

/** Each prediction is followed by one confirmation or cancellation with the same id. An event that was not foreseen, as none is offline, is only confirmed. One that a rollback moves to another tick gets a new id. */
export const certaintyCodes = {
  confirmed: 0,
  predicted: 1,
  cancelled: 2,
} as const;
export type Certainty = keyof typeof certaintyCodes;

export const verdictCodes = {
  /** It is damaged, or no replay. */
  corrupt: 0,
  /** Its inputs give the result that it claims, finished or not. */
  reproduced: 1,
  /** Reproduced, and signed by a trusted server. */
  witnessed: 2,
  /** It is whole, and they do not. */
  mismatch: 3,
  /** It stops before its result; what there is of it holds. */
  incomplete: 4,
  /** It needs a later library. */
  unsupported: 5,
  /** Its track was not found. */
  trackMissing: 6,
  /** Its rules hash is not an expected one. */
  wrongRules: 7,
  /** Building its track, or racing it, takes too much work. */
  overBudget: 8,
  /** No trusted server signed it, so its track was not built. */
  untrusted: 9,
} as const;
export type Verdict = keyof typeof verdictCodes;

/** Where a kart is. */
export interface Pose {
  /** Of its sphere's centre. */
  position: Vector3;
  /** Of its body as drawn: with pitch, roll, and the swing of a drift or a spin. */
  rotation: Vector4;
  velocity: Vector3;
  /** Without that swing, for a camera: the kart faces (sin, 0, cos) of it. -pi to pi. A plane keeps its heading through a loop. */
  heading: number;
  /** Changes when a smoothed pose jumps on purpose, as at a respawn: cut the camera too. */
  cuts: number;
}

export interface Vehicle {
  model: Model;
  /** Such as "kart/medium". */
  name: string;
}

export interface TrackInfo {
  lapLength: number;
  name: string;
  /** 64 hexadecimal digits, equal for equal tracks. */
  hash: string;
  materialCount: number;
  pathCount: number;
  gridSlotCount: number;
  pickupCount: number;
  layout: Layout;
  checkpointCount: number;
  markerCount: number;
  /** The nodes of path 0 on the start and finish lines: both 0 on a circuit. */
  startNode: number;
  finishNode: number;
}

/** What karts collide with. Floors run anticlockwise seen from above. Walls face either way, and every triangle is solid from both sides. Triangles without area are left out. */
export interface Mesh {
  /** Three for each vertex. */
  vertices: Float32Array;
  /** Three for each triangle. */
  indices: Uint32Array;
  /** One for each triangle. */
  materials: Uint16Array;
  /** One for each triangle: 1 if it is too steep to drive on, else 0. */
  walls: Uint8Array;
  /** The corners of a box round the vertices. */
  low: Vector3;
  high: Vector3;
}

export interface Material {
  surface: Surface;
  name: string;
  /** True if it boosts a kart. */
  zipper: boolean;
  /** True if it puts a kart back on the road. */
  rescue: boolean;
  /** Scales top speed, on top of what the surface does. */
  speedFactor: number;
}

/** The road as a line of nodes, in racing order. Path 0 is the lap. On a circuit its last node leads to its first, and the finish line runs from the first's left edge to its right. On a sprint it is open, and has road before the start and beyond the finish. The others are branches, which start and end on nodes of the lap. */
export interface Path {
  /** Three for each node. */
  centres: Float32Array;
  /** Three for each node, level with its centre. */
  leftEdges: Float32Array;
  /** Likewise. */
  rightEdges: Float32Array;
  /** One for each node: metres of the lap from the start line; negative before it. */
  distances: Float32Array;
  /** True if its last node leads to its first. */
  closed: boolean;
}

/** Where a split is taken: on the centre line of path 0, in racing order. A track that has none of its own has them at thirds of the lap. */
export interface Checkpoint {
  /** Metres into the lap. */
  distance: number;
  position: Vector3;
  /** Of the road, as in `Pose`. */
  heading: number;
}

/** A named pose, which means something only to a game. */
export interface Marker {
  position: Vector3;
  /** Without its `@`. Several may share one. */
  name: string;
  rotation: Vector4;
  /** As in `Pose`. */
  heading: number;
}

export interface Pickup {
  item: Item;
  /** On the ground. */
  position: Vector3;
}

export interface Hit {
  /** Of the mesh. */
  triangle: number;
  /** Metres from the ray's start. */
  distance: number;
  position: Vector3;
  /** A unit vector, on the side from which the ray came. */
  normal: Vector3;
}

export interface OnlineOptions {
  flags?: number | undefined;
  /** From the game's backend. It decides the key, room, seats, name and data. */
  token?: string | undefined;
  /** Without this, a token or a ticket, whoever answers is believed. */
  serverKey?: string | undefined;
  /** From an earlier `Connection`, to take its seats back. */
  ticket?: string | undefined;
  /** Default: a quick match. */
  room?: string | undefined;
  /** Up to 32 bytes. */
  name?: string | undefined;
  /** The game's own, which other players see: up to 128 bytes. */
  data?: Uint8Array | undefined;
  /** Dealt round the seats. Default: the room chooses. */
  vehicles?: readonly string[] | undefined;
  /** Saves a download if the room races on it, as built-in tracks do. */
  track?: Handle<"Track"> | undefined;
  /** Default 1. */
  seats?: number | undefined;
  /** For `openRoom`, as "cup=meadow" or "laps=2"; repeat a key for a list. 320 bytes in all. */
  roomOptions?: readonly string[] | undefined;
  /** The team to wish for, from 1. Default: the room chooses. */
  team?: number | undefined;
}

/** A .ksgame or .ksvehicle file, as the `kartstep` command bakes it. */
export interface Baked {
  bytes?: Uint8Array | undefined;
  /** What to call it. The default is the name that it was baked with. */
  name?: string | undefined;
}

/** Seat 0 drives kart 0, from pole position, and so on; bots drive the rest. */
export interface OfflineOptions {
  flags?: number | undefined;
  /** Varies the race, and how bots drive. */
  seed?: bigint | undefined;
  /** Default: "meadow". */
  track?: Handle<"Track"> | undefined;
  /** For a race against a ghost: a session whose race gives the track, game, teams, seed, laps, limits, switches, cheats and allowed vehicles, in place of those here. Its karts' vehicles are then the default. */
  rulesOf?: Handle<"Session"> | undefined;
  /** The player's: up to 32 bytes. */
  name?: string | undefined;
  /** Names, dealt round the grid. Default: `ownVehicles`, or else "dkr/diddy", which is "kart/medium" in a build with `contentOnly`. */
  vehicles?: readonly string[] | undefined;
  /** Skills, dealt round the karts without a seat. Default: expert. */
  bots?: readonly Skill[] | undefined;
  /** Default 8, or as many as a smaller grid holds. */
  karts?: number | undefined;
  /** Default 1. */
  seats?: number | undefined;
  /** Up to 99. Default 3. Only a circuit has more than one. */
  laps?: number | undefined;
  /** Up to 7,200. Default: to suit the distance. */
  timeLimitS?: number | undefined;
  /** What the others have once the winner is home. Default: the time limit. */
  finishWindowS?: number | undefined;
  /** Any race option by its key, as "game=party" or "teams=2"; repeat a key for a list. These come after the fields above and `rulesOf`, and name only what is built in or given here, never a file. */
  options?: readonly string[] | undefined;
  /** `vehicles` may name these as well as the built-in ones. */
  ownVehicles?: readonly Baked[] | undefined;
  /** Default: "classic". */
  ownGame?: Baked | undefined;
}

/** What is asked of a replay, as by the options of `kartstep verify`. */
export interface Expectations {
  /** A kart is ranked only from a race of at most this many. Default 1. */
  karts?: number | undefined;
  /** Servers' keys as text. What they signed has no budget. */
  trustedKeys?: readonly string[] | undefined;
  /** The race must have one of them. Without any, no kart is rankable. */
  rulesHashes?: readonly string[] | undefined;
  /** How many times the default work a replay may take, up to 1,000,000. Default 1. */
  budget?: number | undefined;
}

/** A .ksr file. Its track is the one that it embeds, a built-in one, or `track`. */
export interface ReplaySource {
  bytes?: Uint8Array | undefined;
  track?: Handle<"Track"> | undefined;
  expected?: Expectations | undefined;
}

/** All but the phase is of the race last loaded, and zero until there is one. */
export interface State {
  phase: Phase;
  /** Of the smoothed poses, from the start signal: negative in the countdown. */
  time: number;
  /** The time at which the countdown begins. */
  startTime: number;
  /** The time at which a replay ends; otherwise the time limit. */
  endTime: number;
  /** Of the confirmed state: equal on every machine at the same tick. */
  hash: bigint;
  /** Counts from 1. When it changes, get the track and the karts again. */
  race: number;
  kartCount: number;
  laps: number;
  end: End;
  /** Ticks run, the countdown's included. Online, the last few are predicted. */
  tick: number;
  /** Those that can no longer change. */
  confirmedTick: number;
  /** For each of the track's pickups, 1 if it is there: only ever in classic. */
  pickupsPresent: Uint8Array;
  /** Three for each slick: its centre, on the ground. */
  oil: Float32Array;
  /** The track's. */
  layout: Layout;
}

export interface Kart {
  index: number;
  /** The player's or the bot's; it may be "". */
  name: string;
  /** The account that a token named, or "". */
  playerId: string;
  vehicle: string;
  /** The game's own, from that player's options or token. */
  data: Uint8Array;
  model: Model;
  /** The seat of this session that drives it, or -1. */
  seat: number;
  /** Metres a second over the ground, or a plane's through the air; < 0 in reverse. */
  speed: number;
  /** 0 to 1, for a model that overheats. */
  heat: number;
  /** 1 in a drift to the right, -1 to the left, else 0. */
  drift: number;
  boosting: boolean;
  spinning: boolean;
  /** It has just been put back on the road, and others pass through it. */
  recovering: boolean;
  /** Under its wheels, or -1 in the air. */
  material: number;
  /** `none` in any game but classic: see `held`. */
  item: Item;
  bananas: number;
  /** Its controls, as `setInput` takes them. */
  inputX: number;
  inputY: number;
  buttons: number;
  /** Metres raced, over all laps; negative on the grid. In an arena, metres driven. */
  distance: number;
  /** From 1. */
  place: number;
  lapsDone: number;
  finished: boolean;
  respawns: number;
  /** The time at which its last lap ended: once it has finished, its result. */
  lapStart: number;
  /** 0 until a lap is done. */
  lastLap: number;
  bestLap: number;
  /** Checkpoints passed, over all laps. */
  splitCount: number;
  /** True while it is beyond the run-off, or back on the road after a cut. */
  offCourse: boolean;
  /** While it is off the course, the seconds until it is put back. */
  recoveryIn: number;
  /** Never true in physics 1. */
  wrongWay: boolean;
  /** It is in another kart's slipstream. */
  drafting: boolean;
  shielded: boolean;
  stunned: boolean;
  slowed: boolean;
  /** The mini-turbo that ending its drift would give: 0 to 3. */
  driftCharge: number;
  /** The index of the kind that it holds, or -1. */
  held: number;
  heldCount: number;
  /** True while its item is being drawn. */
  roulette: boolean;
  /** The kind that is at work round it, such as a magnet, or -1. */
  aura: number;
  /** -1 in a game without them. */
  lives: number;
  /** From 1, or 0 for none. */
  team: number;
  score: number;
  /** It drives on, but passes through others and takes no part. */
  eliminated: boolean;
  /** These two are 0 in physics 1. */
  itemsUsed: number;
  hitsTaken: number;
}

/** The race's items and mode. */
export interface Game {
  isClassic: boolean;
  name: string;
  /** Seconds from `State.time` until the rules next decide something: a battle ends, or the last kart is put out. Negative if they have no clock. */
  timeLeft: number;
  kindCount: number;
  objectCount: number;
  /** How many, or 0. */
  teams: number;
  ranksByScore: boolean;
  friendlyFire: boolean;
}

/** A kind of object, of item, or of both. A race's kinds never change. */
export interface Kind {
  look: Look;
  name: string;
  /** 0xRRGGBB. */
  colour: number;
  /** To draw it at. */
  radius: number;
  /** From its centre, within which it meets a kart's centre. */
  reach: number;
  role: Role;
  use: Use;
  range: number;
  /** True if using it with `y` under -0.5 sends it backwards. */
  backwards: boolean;
}

/** A box, a shot, a trap or anything else that the rules have on the track. It is smoothed as karts are, and shown at the same moment. */
export interface GameObject {
  /** The same for as long as it lasts. A box that comes back has its old one. */
  id: number;
  kind: number;
  /** The kart that let it loose, or -1. */
  owner: number;
  /** The kart that it is after, or -1. */
  target: number;
  /** Of its centre. */
  position: Vector3;
  velocity: Vector3;
  /** As in `Pose`. */
  heading: number;
}

export interface RaceEvent {
  kind: EventKind;
  /** Unique among a race's events of karts; 0 for a session's. */
  id: bigint;
  certainty: Certainty;
  /** -1 for a session's. */
  kart: number;
  tick: number;
  value: number;
  data: Uint8Array;
  /** True if it is the first news of something: start the sound or the spark. False for a cancellation, and for an event that was predicted before, even at a slightly different tick. */
  fresh: boolean;
  /** A second kart, or -1: for HIT and BLOCKED, the one that did it. */
  other: number;
  /** For ITEM_USED, ITEM_READY, HIT, BLOCKED and BLAST, the index of a `Kind`; otherwise -1. */
  objectKind: number;
}

/** Text that is not known yet is "". */
export interface Connection {
  /** True if the room waits for inputs instead of keeping time. */
  strict: boolean;
  room: string;
  serverKey: string;
  /** Takes the seats back after a crash, so keep it private. "" for a spectator. */
  ticket: string;
  /** Once closed, for programs: "done" after leaving or the last race, "timed_out", "room_full" and so on. */
  closeReason: string;
  /** For the player. */
  closeText: string;
  /** Seconds by which the room keeps spectators behind. */
  spectatorDelay: number;
  /** The game's own, for the whole room. */
  data: Uint8Array;
  /** True if a client opened the room, and `room` is its code. */
  isPrivate: boolean;
  /** True while this session may start and end races. */
  isHost: boolean;
}

export interface Lobby {
  /** The number of the race that it gathers for. */
  race: number;
  trackName: string;
  /** The names of those allowed. */
  vehicles: readonly string[];
  laps: number;
  /** For players, taken or not. */
  seats: number;
  memberCount: number;
  /** Seconds until the race starts whoever is ready; negative if it waits. */
  startsIn: number;
  game: string;
  /** Of a cup, or 0. `trackName` and `laps` are of the one that would be raced now. */
  trackCount: number;
  /** True if players choose among them. */
  hasVote: boolean;
  /** How many, or 0. */
  teams: number;
}

/** A player in the lobby. */
export interface Member {
  /** The same for as long as the player is in the room. */
  id: number;
  name: string;
  data: Uint8Array;
  /** For each of its seats, an index into the lobby's vehicles. */
  vehicles: Uint8Array;
  seats: number;
  ready: boolean;
  connected: boolean;
  /** It is this session. */
  local: boolean;
  /** For each of its seats, its team from 1; empty in a room without teams. */
  teams: Uint8Array;
  /** The index of the lobby's track that it has voted for, or -1. */
  vote: number;
  isHost: boolean;
}

/** One of a cup's tracks, in the lobby. */
export interface LobbyTrack {
  /** True if it may be the next. No track comes again until all have been raced. */
  isOpen: boolean;
  name: string;
  votes: number;
}

export interface Cup {
  racesRun: number;
  /** 0 for no end. */
  races: number;
  /** Both are 0 until a race has been scored. */
  kartCount: number;
  teamCount: number;
}

/** A kart's or a team's line in a cup's standings. */
export interface CupStanding {
  /** In the latest race to be scored; -1 for a team. */
  kart: number;
  /** These two are as in `Kart`, and "" for a team. */
  name: string;
  playerId: string;
  /** Its `Member.id`; 0 for a bot or a team. */
  member: number;
  /** From 1, or 0. */
  team: number;
  points: number;
  /** In that race. */
  pointsGained: number;
  /** 1 for a kart of this session's. */
  local: boolean;
}

/** Times are in seconds, and counts are over the whole connection. */
export interface Network {
  /** Smoothed. */
  roundTrip: number;
  roundTripDeviation: number;
  /** The recent share of the server's datagrams that never came, from 0 to 1. */
  lossDown: number;
  lossUp: number;
  /** How long before it was due the latest input arrived; negative if it was late. */
  inputMargin: number;
  inputMarginTarget: number;
  /** Ticks between datagrams; over 1 while the server is busy. */
  stride: number;
  /** Ticks that the server's latest news made it run again. */
  rollbackDepth: number;
  deepestRollback: number;
  desyncs: number;
  snapshots: number;
  rollbacks: number;
  inputsDue: number;
  /** Those for which the server had to stand in. */
  inputsLate: number;
  datagramsRejected: number;
}

export interface Verification {
  verdict: Verdict;
  /** Of the state that the inputs gave, if it is reproduced or incomplete. */
  finalHash: bigint;
  /** The verdict and its cause, in words. */
  reason: string;
  /** Equal for races whose times can be compared; "" if it cannot be read. */
  rulesHash: string;
  /** The key of the server that signed it, trusted or not, or "". */
  signer: string;
  /** For `verifiedKart`; 0 unless its inputs were raced and held. */
  kartCount: number;
}

export interface VerifiedKart {
  /** True if there is no objection. */
  rankable: boolean;
  /** Microseconds; 0 if it did not finish. */
  timeUs: number;
  /** How much longer that really took on the server; -1 if the replay does not say. */
  timeLostUs: number;
  /** The exact bytes of the id. Escape them before you show them. */
  playerId: string;
  name: string;
  vehicle: string;
  /** Of the path that it drove: equal for a run and its copy. */
  fingerprint: string;
  /** Such as "other-karts". Expect more than the manual lists. */
  objections: readonly string[];
  /** True if it differs from the built-in vehicle of its name. */
  vehicleChanged: boolean;
  lapTimesUs: readonly number[];
  /** From the start signal to each checkpoint, lap after lap. */
  splitsUs: readonly number[];
}
