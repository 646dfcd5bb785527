// Made from kartstep.h by `./dev bindings`. Do not edit.
import { codeOf, nameOf, pointerOf, refuseOtherKeys, unsigned } from "../conversions.js";
import { type Memory, withMemory } from "../memory.js";
import * as t from "./types.js";

type Export =
  | "_kartstep_api_version"
  | "_kartstep_version"
  | "_kartstep_last_error"
  | "_kartstep_builtin_vehicle"
  | "_kartstep_builtin_track"
  | "_kartstep_builtin_game"
  | "_kartstep_track_open"
  | "_kartstep_track_load"
  | "_kartstep_track_free"
  | "_kartstep_track_get_info"
  | "_kartstep_track_get_mesh"
  | "_kartstep_track_get_material"
  | "_kartstep_track_get_path"
  | "_kartstep_track_get_checkpoint"
  | "_kartstep_track_get_marker"
  | "_kartstep_track_get_grid_slot"
  | "_kartstep_track_get_pickup"
  | "_kartstep_track_cast_ray"
  | "_kartstep_session_open_online"
  | "_kartstep_session_open_offline"
  | "_kartstep_session_open_replay"
  | "_kartstep_session_free"
  | "_kartstep_session_set_input"
  | "_kartstep_session_set_bot"
  | "_kartstep_session_update"
  | "_kartstep_session_seek"
  | "_kartstep_session_get_state"
  | "_kartstep_session_get_track"
  | "_kartstep_session_get_pose"
  | "_kartstep_session_get_kart"
  | "_kartstep_session_get_standing"
  | "_kartstep_session_get_lap_time"
  | "_kartstep_session_get_split"
  | "_kartstep_session_get_game"
  | "_kartstep_session_get_team_score"
  | "_kartstep_session_get_kind"
  | "_kartstep_session_get_object"
  | "_kartstep_session_poll_event"
  | "_kartstep_session_get_connection"
  | "_kartstep_session_get_lobby"
  | "_kartstep_session_get_member"
  | "_kartstep_session_get_lobby_track"
  | "_kartstep_session_choose_vehicles"
  | "_kartstep_session_set_ready"
  | "_kartstep_session_choose_teams"
  | "_kartstep_session_vote"
  | "_kartstep_session_start_race"
  | "_kartstep_session_end_race"
  | "_kartstep_session_get_cup"
  | "_kartstep_session_get_cup_kart"
  | "_kartstep_session_get_cup_team"
  | "_kartstep_session_send_message"
  | "_kartstep_session_leave"
  | "_kartstep_session_get_network"
  | "_kartstep_session_impair"
  | "_kartstep_session_put_datagram"
  | "_kartstep_session_take_datagram"
  | "_kartstep_session_encode_replay"
  | "_kartstep_session_save_replay"
  | "_kartstep_verify_replay"
  | "_kartstep_get_verified_kart";
type Exports = Memory["module"] & Record<Export, (...words: number[]) => number>;

function readPose(m: Memory, at: number): t.Pose {
  return {
    position: [m.f32(at + 4 + 0), m.f32(at + 4 + 4), m.f32(at + 4 + 8)],
    rotation: [m.f32(at + 16 + 0), m.f32(at + 16 + 4), m.f32(at + 16 + 8), m.f32(at + 16 + 12)],
    velocity: [m.f32(at + 32 + 0), m.f32(at + 32 + 4), m.f32(at + 32 + 8)],
    heading: m.f32(at + 44),
    cuts: m.u32(at + 48),
  };
}

function readVehicle(m: Memory, at: number): t.Vehicle {
  return {
    model: nameOf(t.modelCodes, m.i32(at + 4)),
    name: m.text(m.u32(at + 8)),
  };
}

function readTrackInfo(m: Memory, at: number): t.TrackInfo {
  return {
    lapLength: m.f32(at + 4),
    name: m.text(m.u32(at + 8)),
    hash: m.text(m.u32(at + 12)),
    materialCount: m.u32(at + 16),
    pathCount: m.u32(at + 20),
    gridSlotCount: m.u32(at + 24),
    pickupCount: m.u32(at + 28),
    layout: nameOf(t.layoutCodes, m.i32(at + 32)),
    checkpointCount: m.u32(at + 36),
    markerCount: m.u32(at + 40),
    startNode: m.u32(at + 44),
    finishNode: m.u32(at + 48),
  };
}

function readMesh(m: Memory, at: number): t.Mesh {
  return {
    vertices: new Float32Array(m.copy(m.u32(at + 8), m.u32(at + 4) * 3, 4)),
    indices: new Uint32Array(m.copy(m.u32(at + 12), m.u32(at + 24) * 3, 4)),
    materials: new Uint16Array(m.copy(m.u32(at + 16), m.u32(at + 24), 2)),
    walls: new Uint8Array(m.copy(m.u32(at + 20), m.u32(at + 24), 1)),
    low: [m.f32(at + 28 + 0), m.f32(at + 28 + 4), m.f32(at + 28 + 8)],
    high: [m.f32(at + 40 + 0), m.f32(at + 40 + 4), m.f32(at + 40 + 8)],
  };
}

function readMaterial(m: Memory, at: number): t.Material {
  return {
    surface: nameOf(t.surfaceCodes, m.i32(at + 4)),
    name: m.text(m.u32(at + 8)),
    zipper: m.u32(at + 12) !== 0,
    rescue: m.u32(at + 16) !== 0,
    speedFactor: m.f32(at + 20),
  };
}

function readPath(m: Memory, at: number): t.Path {
  return {
    centres: new Float32Array(m.copy(m.u32(at + 8), m.u32(at + 4) * 3, 4)),
    leftEdges: new Float32Array(m.copy(m.u32(at + 12), m.u32(at + 4) * 3, 4)),
    rightEdges: new Float32Array(m.copy(m.u32(at + 16), m.u32(at + 4) * 3, 4)),
    distances: new Float32Array(m.copy(m.u32(at + 20), m.u32(at + 4), 4)),
    closed: m.u32(at + 24) !== 0,
  };
}

function readCheckpoint(m: Memory, at: number): t.Checkpoint {
  return {
    distance: m.f32(at + 4),
    position: [m.f32(at + 8 + 0), m.f32(at + 8 + 4), m.f32(at + 8 + 8)],
    heading: m.f32(at + 20),
  };
}

function readMarker(m: Memory, at: number): t.Marker {
  return {
    position: [m.f32(at + 4 + 0), m.f32(at + 4 + 4), m.f32(at + 4 + 8)],
    name: m.text(m.u32(at + 16)),
    rotation: [m.f32(at + 20 + 0), m.f32(at + 20 + 4), m.f32(at + 20 + 8), m.f32(at + 20 + 12)],
    heading: m.f32(at + 36),
  };
}

function readPickup(m: Memory, at: number): t.Pickup {
  return {
    item: nameOf(t.itemCodes, m.i32(at + 4)),
    position: [m.f32(at + 8 + 0), m.f32(at + 8 + 4), m.f32(at + 8 + 8)],
  };
}

function readHit(m: Memory, at: number): t.Hit {
  return {
    triangle: m.u32(at + 4),
    distance: m.f32(at + 8),
    position: [m.f32(at + 12 + 0), m.f32(at + 12 + 4), m.f32(at + 12 + 8)],
    normal: [m.f32(at + 24 + 0), m.f32(at + 24 + 4), m.f32(at + 24 + 8)],
  };
}

function putOnlineOptions(m: Memory, value: t.OnlineOptions): number {
  const at = m.putStruct(72);
  refuseOtherKeys(value, ["flags", "token", "serverKey", "ticket", "room", "name", "data", "vehicles", "track", "seats", "roomOptions", "team"]);
  if (value.flags !== undefined) {
    m.setU32(at + 4, unsigned(value.flags));
  }
  if (value.token !== undefined) {
    m.setU32(at + 12, m.putText(value.token));
  }
  if (value.serverKey !== undefined) {
    m.setU32(at + 16, m.putText(value.serverKey));
  }
  if (value.ticket !== undefined) {
    m.setU32(at + 20, m.putText(value.ticket));
  }
  if (value.room !== undefined) {
    m.setU32(at + 24, m.putText(value.room));
  }
  if (value.name !== undefined) {
    m.setU32(at + 28, m.putText(value.name));
  }
  if (value.data !== undefined) {
    m.setU32(at + 32, m.putBytes(value.data));
    m.setU32(at + 44, value.data.length);
  }
  if (value.vehicles !== undefined) {
    m.setU32(at + 36, m.putWords(value.vehicles.map((item) => m.putText(item))));
    m.setU32(at + 48, value.vehicles.length);
  }
  if (value.track !== undefined) {
    m.setU32(at + 40, pointerOf(value.track, "Track"));
  }
  if (value.seats !== undefined) {
    m.setU32(at + 52, unsigned(value.seats));
  }
  if (value.roomOptions !== undefined) {
    m.setU32(at + 60, m.putWords(value.roomOptions.map((item) => m.putText(item))));
    m.setU32(at + 64, value.roomOptions.length);
  }
  if (value.team !== undefined) {
    m.setU32(at + 68, unsigned(value.team));
  }
  return at;
}

function putBaked(m: Memory, value: t.Baked): number {
  const at = m.putStruct(20);
  refuseOtherKeys(value, ["bytes", "name"]);
  if (value.bytes !== undefined) {
    m.setU32(at + 8, m.putBytes(value.bytes));
    m.setU32(at + 4, value.bytes.length);
  }
  if (value.name !== undefined) {
    m.setU32(at + 16, m.putText(value.name));
  }
  return at;
}

function putOfflineOptions(m: Memory, value: t.OfflineOptions): number {
  const at = m.putStruct(88);
  refuseOtherKeys(value, ["flags", "seed", "track", "rulesOf", "name", "vehicles", "bots", "karts", "seats", "laps", "timeLimitS", "finishWindowS", "options", "ownVehicles", "ownGame"]);
  if (value.flags !== undefined) {
    m.setU32(at + 4, unsigned(value.flags));
  }
  if (value.seed !== undefined) {
    m.setU64(at + 8, value.seed);
  }
  if (value.track !== undefined) {
    m.setU32(at + 16, pointerOf(value.track, "Track"));
  }
  if (value.rulesOf !== undefined) {
    m.setU32(at + 20, pointerOf(value.rulesOf, "Session"));
  }
  if (value.name !== undefined) {
    m.setU32(at + 24, m.putText(value.name));
  }
  if (value.vehicles !== undefined) {
    m.setU32(at + 28, m.putWords(value.vehicles.map((item) => m.putText(item))));
    m.setU32(at + 36, value.vehicles.length);
  }
  if (value.bots !== undefined) {
    m.setU32(at + 32, m.putWords(value.bots.map((item) => codeOf(t.skillCodes, item))));
    m.setU32(at + 40, value.bots.length);
  }
  if (value.karts !== undefined) {
    m.setU32(at + 44, unsigned(value.karts));
  }
  if (value.seats !== undefined) {
    m.setU32(at + 48, unsigned(value.seats));
  }
  if (value.laps !== undefined) {
    m.setU32(at + 52, unsigned(value.laps));
  }
  if (value.timeLimitS !== undefined) {
    m.setU32(at + 56, unsigned(value.timeLimitS));
  }
  if (value.finishWindowS !== undefined) {
    m.setU32(at + 60, unsigned(value.finishWindowS));
  }
  if (value.options !== undefined) {
    m.setU32(at + 68, m.putWords(value.options.map((item) => m.putText(item))));
    m.setU32(at + 72, value.options.length);
  }
  if (value.ownVehicles !== undefined) {
    m.setU32(at + 80, m.putWords(value.ownVehicles.map((item) => putBaked(m, item))));
    m.setU32(at + 76, value.ownVehicles.length);
  }
  if (value.ownGame !== undefined) {
    m.setU32(at + 84, putBaked(m, value.ownGame));
  }
  return at;
}

function putExpectations(m: Memory, value: t.Expectations): number {
  const at = m.putStruct(32);
  refuseOtherKeys(value, ["karts", "trustedKeys", "rulesHashes", "budget"]);
  if (value.karts !== undefined) {
    m.setU32(at + 4, unsigned(value.karts));
  }
  if (value.trustedKeys !== undefined) {
    m.setU32(at + 8, m.putWords(value.trustedKeys.map((item) => m.putText(item))));
    m.setU32(at + 16, value.trustedKeys.length);
  }
  if (value.rulesHashes !== undefined) {
    m.setU32(at + 12, m.putWords(value.rulesHashes.map((item) => m.putText(item))));
    m.setU32(at + 20, value.rulesHashes.length);
  }
  if (value.budget !== undefined) {
    m.setU32(at + 24, unsigned(value.budget));
  }
  return at;
}

function putReplaySource(m: Memory, value: t.ReplaySource): number {
  const at = m.putStruct(24);
  refuseOtherKeys(value, ["bytes", "track", "expected"]);
  if (value.bytes !== undefined) {
    m.setU32(at + 8, m.putBytes(value.bytes));
    m.setU32(at + 4, value.bytes.length);
  }
  if (value.track !== undefined) {
    m.setU32(at + 16, pointerOf(value.track, "Track"));
  }
  if (value.expected !== undefined) {
    m.setU32(at + 20, putExpectations(m, value.expected));
  }
  return at;
}

function readState(m: Memory, at: number): t.State {
  return {
    phase: nameOf(t.phaseCodes, m.i32(at + 4)),
    time: m.f64(at + 8),
    startTime: m.f64(at + 16),
    endTime: m.f64(at + 24),
    hash: m.u64(at + 32),
    race: m.u32(at + 40),
    kartCount: m.u32(at + 44),
    laps: m.u32(at + 48),
    end: nameOf(t.endCodes, m.i32(at + 52)),
    tick: m.u32(at + 56),
    confirmedTick: m.u32(at + 60),
    pickupsPresent: new Uint8Array(m.copy(m.u32(at + 72), m.u32(at + 64), 1)),
    oil: new Float32Array(m.copy(m.u32(at + 76), m.u32(at + 68) * 3, 4)),
    layout: nameOf(t.layoutCodes, m.i32(at + 80)),
  };
}

function readKart(m: Memory, at: number): t.Kart {
  return {
    index: m.u32(at + 4),
    name: m.text(m.u32(at + 8)),
    playerId: m.text(m.u32(at + 12)),
    vehicle: m.text(m.u32(at + 16)),
    data: new Uint8Array(m.copy(m.u32(at + 20), m.u32(at + 24), 1)),
    model: nameOf(t.modelCodes, m.i32(at + 28)),
    seat: m.i32(at + 32),
    speed: m.f32(at + 36),
    heat: m.f32(at + 40),
    drift: m.i32(at + 44),
    boosting: m.u32(at + 48) !== 0,
    spinning: m.u32(at + 52) !== 0,
    recovering: m.u32(at + 56) !== 0,
    material: m.i32(at + 60),
    item: nameOf(t.itemCodes, m.i32(at + 64)),
    bananas: m.u32(at + 68),
    inputX: m.f32(at + 72),
    inputY: m.f32(at + 76),
    buttons: m.u32(at + 80),
    distance: m.f32(at + 84),
    place: m.u32(at + 88),
    lapsDone: m.u32(at + 92),
    finished: m.u32(at + 96) !== 0,
    respawns: m.u32(at + 100),
    lapStart: m.f64(at + 104),
    lastLap: m.f64(at + 112),
    bestLap: m.f64(at + 120),
    splitCount: m.u32(at + 128),
    offCourse: m.u32(at + 132) !== 0,
    recoveryIn: m.f32(at + 136),
    wrongWay: m.u32(at + 140) !== 0,
    drafting: m.u32(at + 144) !== 0,
    shielded: m.u32(at + 148) !== 0,
    stunned: m.u32(at + 152) !== 0,
    slowed: m.u32(at + 156) !== 0,
    driftCharge: m.u32(at + 160),
    held: m.i32(at + 164),
    heldCount: m.u32(at + 168),
    roulette: m.u32(at + 172) !== 0,
    aura: m.i32(at + 176),
    lives: m.i32(at + 180),
    team: m.u32(at + 184),
    score: m.i32(at + 188),
    eliminated: m.u32(at + 192) !== 0,
    itemsUsed: m.u32(at + 196),
    hitsTaken: m.u32(at + 200),
  };
}

function readGame(m: Memory, at: number): t.Game {
  return {
    isClassic: m.u32(at + 4) !== 0,
    name: m.text(m.u32(at + 8)),
    timeLeft: m.f64(at + 16),
    kindCount: m.u32(at + 24),
    objectCount: m.u32(at + 28),
    teams: m.u32(at + 32),
    ranksByScore: m.u32(at + 36) !== 0,
    friendlyFire: m.u32(at + 40) !== 0,
  };
}

function readKind(m: Memory, at: number): t.Kind {
  return {
    look: nameOf(t.lookCodes, m.i32(at + 4)),
    name: m.text(m.u32(at + 8)),
    colour: m.u32(at + 12),
    radius: m.f32(at + 16),
    reach: m.f32(at + 20),
    role: nameOf(t.roleCodes, m.i32(at + 24)),
    use: nameOf(t.useCodes, m.i32(at + 28)),
    range: m.f32(at + 32),
    backwards: m.u32(at + 36) !== 0,
  };
}

function readGameObject(m: Memory, at: number): t.GameObject {
  return {
    id: m.u32(at + 4),
    kind: m.u32(at + 8),
    owner: m.i32(at + 12),
    target: m.i32(at + 16),
    position: [m.f32(at + 20 + 0), m.f32(at + 20 + 4), m.f32(at + 20 + 8)],
    velocity: [m.f32(at + 32 + 0), m.f32(at + 32 + 4), m.f32(at + 32 + 8)],
    heading: m.f32(at + 44),
  };
}

function readRaceEvent(m: Memory, at: number): t.RaceEvent {
  return {
    kind: nameOf(t.eventKindCodes, m.i32(at + 4)),
    id: m.u64(at + 8),
    certainty: nameOf(t.certaintyCodes, m.i32(at + 16)),
    kart: m.i32(at + 20),
    tick: m.u32(at + 24),
    value: m.u32(at + 28),
    data: new Uint8Array(m.copy(m.u32(at + 32), m.u32(at + 36), 1)),
    fresh: m.u32(at + 40) !== 0,
    other: m.i32(at + 44),
    objectKind: m.i32(at + 48),
  };
}

function readConnection(m: Memory, at: number): t.Connection {
  return {
    strict: m.u32(at + 4) !== 0,
    room: m.text(m.u32(at + 8)),
    serverKey: m.text(m.u32(at + 12)),
    ticket: m.text(m.u32(at + 16)),
    closeReason: m.text(m.u32(at + 20)),
    closeText: m.text(m.u32(at + 24)),
    spectatorDelay: m.f32(at + 28),
    data: new Uint8Array(m.copy(m.u32(at + 32), m.u32(at + 36), 1)),
    isPrivate: m.u32(at + 40) !== 0,
    isHost: m.u32(at + 44) !== 0,
  };
}

function readLobby(m: Memory, at: number): t.Lobby {
  return {
    race: m.u32(at + 4),
    trackName: m.text(m.u32(at + 8)),
    vehicles: m.list(m.u32(at + 12), m.u32(at + 16), 4, (item) => m.text(m.u32(item))),
    laps: m.u32(at + 20),
    seats: m.u32(at + 24),
    memberCount: m.u32(at + 28),
    startsIn: m.f32(at + 32),
    game: m.text(m.u32(at + 36)),
    trackCount: m.u32(at + 40),
    hasVote: m.u32(at + 44) !== 0,
    teams: m.u32(at + 48),
  };
}

function readMember(m: Memory, at: number): t.Member {
  return {
    id: m.u32(at + 4),
    name: m.text(m.u32(at + 8)),
    data: new Uint8Array(m.copy(m.u32(at + 12), m.u32(at + 20), 1)),
    vehicles: new Uint8Array(m.copy(m.u32(at + 16), m.u32(at + 24), 1)),
    seats: m.u32(at + 24),
    ready: m.u32(at + 28) !== 0,
    connected: m.u32(at + 32) !== 0,
    local: m.u32(at + 36) !== 0,
    teams: new Uint8Array(m.copy(m.u32(at + 40), m.u32(at + 24), 1)),
    vote: m.i32(at + 44),
    isHost: m.u32(at + 48) !== 0,
  };
}

function readLobbyTrack(m: Memory, at: number): t.LobbyTrack {
  return {
    isOpen: m.u32(at + 4) !== 0,
    name: m.text(m.u32(at + 8)),
    votes: m.u32(at + 12),
  };
}

function readCup(m: Memory, at: number): t.Cup {
  return {
    racesRun: m.u32(at + 4),
    races: m.u32(at + 8),
    kartCount: m.u32(at + 12),
    teamCount: m.u32(at + 16),
  };
}

function readCupStanding(m: Memory, at: number): t.CupStanding {
  return {
    kart: m.i32(at + 4),
    name: m.text(m.u32(at + 8)),
    playerId: m.text(m.u32(at + 12)),
    member: m.u32(at + 16),
    team: m.u32(at + 20),
    points: m.u32(at + 24),
    pointsGained: m.u32(at + 28),
    local: m.u32(at + 32) !== 0,
  };
}

function readNetwork(m: Memory, at: number): t.Network {
  return {
    roundTrip: m.f32(at + 4),
    roundTripDeviation: m.f32(at + 8),
    lossDown: m.f32(at + 12),
    lossUp: m.f32(at + 16),
    inputMargin: m.f32(at + 20),
    inputMarginTarget: m.f32(at + 24),
    stride: m.u32(at + 28),
    rollbackDepth: m.u32(at + 32),
    deepestRollback: m.u32(at + 36),
    desyncs: m.u32(at + 40),
    snapshots: m.u32(at + 44),
    rollbacks: Number(m.u64(at + 48)),
    inputsDue: Number(m.u64(at + 56)),
    inputsLate: Number(m.u64(at + 64)),
    datagramsRejected: Number(m.u64(at + 72)),
  };
}

function readVerification(m: Memory, at: number): t.Verification {
  return {
    verdict: nameOf(t.verdictCodes, m.i32(at + 4)),
    finalHash: m.u64(at + 8),
    reason: m.text(m.u32(at + 16)),
    rulesHash: m.text(m.u32(at + 20)),
    signer: m.text(m.u32(at + 24)),
    kartCount: m.u32(at + 28),
  };
}

function readVerifiedKart(m: Memory, at: number): t.VerifiedKart {
  return {
    rankable: m.u32(at + 4) !== 0,
    timeUs: Number(m.i64(at + 8)),
    timeLostUs: Number(m.i64(at + 16)),
    playerId: m.text(m.u32(at + 24), m.u32(at + 52)),
    name: m.text(m.u32(at + 28)),
    vehicle: m.text(m.u32(at + 32)),
    fingerprint: m.text(m.u32(at + 36)),
    objections: m.list(m.u32(at + 40), m.u32(at + 44), 4, (item) => m.text(m.u32(item))),
    vehicleChanged: m.u32(at + 48) !== 0,
    lapTimesUs: m.list(m.u32(at + 60), m.u32(at + 56), 8, (item) => Number(m.i64(item))),
    splitsUs: m.list(m.u32(at + 64), m.u32(at + 68), 8, (item) => Number(m.i64(item))),
  };
}

export function apiVersion(): number {
  return withMemory((m) => {
    return (m.module as Exports)._kartstep_api_version();
  });
}

export function version(): string {
  return withMemory((m) => {
    return m.text((m.module as Exports)._kartstep_version());
  });
}

export function lastError(): string {
  return withMemory((m) => {
    return m.text((m.module as Exports)._kartstep_last_error());
  });
}

export function builtinVehicle(index: number): t.Vehicle | undefined {
  return withMemory((m) => {
    const vehicle = m.putStruct(12);
    return m.check((m.module as Exports)._kartstep_builtin_vehicle(unsigned(index), vehicle)) ? readVehicle(m, vehicle) : undefined;
  });
}

export function builtinTrack(index: number): string | undefined {
  return withMemory((m) => {
    const name = m.reserve(8);
    return m.check((m.module as Exports)._kartstep_builtin_track(unsigned(index), name)) ? m.text(m.u32(name)) : undefined;
  });
}

export function builtinGame(index: number): string | undefined {
  return withMemory((m) => {
    const name = m.reserve(8);
    return m.check((m.module as Exports)._kartstep_builtin_game(unsigned(index), name)) ? m.text(m.u32(name)) : undefined;
  });
}

export function trackOpen(nameOrPath: string): number {
  return withMemory((m) => {
    const track = m.reserve(8);
    m.check((m.module as Exports)._kartstep_track_open(m.putText(nameOrPath), track));
    return m.u32(track);
  });
}

export function trackLoad(bytes: Uint8Array): number {
  return withMemory((m) => {
    const track = m.reserve(8);
    m.check((m.module as Exports)._kartstep_track_load(m.putBytes(bytes), bytes.length, track));
    return m.u32(track);
  });
}

export function trackFree(track: t.Handle<"Track">): void {
  withMemory((m) => {
    (m.module as Exports)._kartstep_track_free(pointerOf(track, "Track"));
  });
}

export function trackGetInfo(track: t.Handle<"Track">): t.TrackInfo {
  return withMemory((m) => {
    const info = m.putStruct(52);
    m.check((m.module as Exports)._kartstep_track_get_info(pointerOf(track, "Track"), info));
    return readTrackInfo(m, info);
  });
}

export function trackGetMesh(track: t.Handle<"Track">): t.Mesh {
  return withMemory((m) => {
    const mesh = m.putStruct(52);
    m.check((m.module as Exports)._kartstep_track_get_mesh(pointerOf(track, "Track"), mesh));
    return readMesh(m, mesh);
  });
}

export function trackGetMaterial(track: t.Handle<"Track">, index: number): t.Material | undefined {
  return withMemory((m) => {
    const material = m.putStruct(24);
    return m.check((m.module as Exports)._kartstep_track_get_material(pointerOf(track, "Track"), unsigned(index), material)) ? readMaterial(m, material) : undefined;
  });
}

export function trackGetPath(track: t.Handle<"Track">, index: number): t.Path | undefined {
  return withMemory((m) => {
    const path = m.putStruct(28);
    return m.check((m.module as Exports)._kartstep_track_get_path(pointerOf(track, "Track"), unsigned(index), path)) ? readPath(m, path) : undefined;
  });
}

export function trackGetCheckpoint(track: t.Handle<"Track">, index: number): t.Checkpoint | undefined {
  return withMemory((m) => {
    const checkpoint = m.putStruct(24);
    return m.check((m.module as Exports)._kartstep_track_get_checkpoint(pointerOf(track, "Track"), unsigned(index), checkpoint)) ? readCheckpoint(m, checkpoint) : undefined;
  });
}

export function trackGetMarker(track: t.Handle<"Track">, index: number): t.Marker | undefined {
  return withMemory((m) => {
    const marker = m.putStruct(40);
    return m.check((m.module as Exports)._kartstep_track_get_marker(pointerOf(track, "Track"), unsigned(index), marker)) ? readMarker(m, marker) : undefined;
  });
}

export function trackGetGridSlot(track: t.Handle<"Track">, index: number): t.Pose | undefined {
  return withMemory((m) => {
    const pose = m.putStruct(52);
    return m.check((m.module as Exports)._kartstep_track_get_grid_slot(pointerOf(track, "Track"), unsigned(index), pose)) ? readPose(m, pose) : undefined;
  });
}

export function trackGetPickup(track: t.Handle<"Track">, index: number): t.Pickup | undefined {
  return withMemory((m) => {
    const pickup = m.putStruct(20);
    return m.check((m.module as Exports)._kartstep_track_get_pickup(pointerOf(track, "Track"), unsigned(index), pickup)) ? readPickup(m, pickup) : undefined;
  });
}

export function trackCastRay(track: t.Handle<"Track">, from: t.Vector3, to: t.Vector3): t.Hit | undefined {
  return withMemory((m) => {
    const hit = m.putStruct(36);
    return m.check((m.module as Exports)._kartstep_track_cast_ray(pointerOf(track, "Track"), m.putBytes(new Uint8Array(Float32Array.from(from).buffer)), m.putBytes(new Uint8Array(Float32Array.from(to).buffer)), hit)) ? readHit(m, hit) : undefined;
  });
}

export function sessionOpenOnline(options: t.OnlineOptions): number {
  return withMemory((m) => {
    const session = m.reserve(8);
    m.check((m.module as Exports)._kartstep_session_open_online(putOnlineOptions(m, options), session));
    return m.u32(session);
  });
}

export function sessionOpenOffline(options: t.OfflineOptions): number {
  return withMemory((m) => {
    const session = m.reserve(8);
    m.check((m.module as Exports)._kartstep_session_open_offline(putOfflineOptions(m, options), session));
    return m.u32(session);
  });
}

export function sessionOpenReplay(source: t.ReplaySource): number {
  return withMemory((m) => {
    const session = m.reserve(8);
    m.check((m.module as Exports)._kartstep_session_open_replay(putReplaySource(m, source), session));
    return m.u32(session);
  });
}

export function sessionFree(session: t.Handle<"Session">): void {
  withMemory((m) => {
    (m.module as Exports)._kartstep_session_free(pointerOf(session, "Session"));
  });
}

export function sessionSetInput(session: t.Handle<"Session">, seat: number, x: number, y: number, buttons: number): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_set_input(pointerOf(session, "Session"), unsigned(seat), x, y, unsigned(buttons)));
  });
}

export function sessionSetBot(session: t.Handle<"Session">, seat: number, skill: t.Skill): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_set_bot(pointerOf(session, "Session"), unsigned(seat), codeOf(t.skillCodes, skill)));
  });
}

export function sessionUpdate(session: t.Handle<"Session">, seconds: number): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_update(pointerOf(session, "Session"), seconds));
  });
}

export function sessionSeek(session: t.Handle<"Session">, time: number): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_seek(pointerOf(session, "Session"), time));
  });
}

export function sessionGetState(session: t.Handle<"Session">): t.State {
  return withMemory((m) => {
    const state = m.putStruct(88);
    m.check((m.module as Exports)._kartstep_session_get_state(pointerOf(session, "Session"), state));
    return readState(m, state);
  });
}

export function sessionGetTrack(session: t.Handle<"Session">): number | undefined {
  return withMemory((m) => {
    const track = m.reserve(8);
    return m.check((m.module as Exports)._kartstep_session_get_track(pointerOf(session, "Session"), track)) ? m.u32(track) : undefined;
  });
}

export function sessionGetPose(session: t.Handle<"Session">, kart: number, which: t.PoseKind): t.Pose | undefined {
  return withMemory((m) => {
    const pose = m.putStruct(52);
    return m.check((m.module as Exports)._kartstep_session_get_pose(pointerOf(session, "Session"), unsigned(kart), codeOf(t.poseKindCodes, which), pose)) ? readPose(m, pose) : undefined;
  });
}

export function sessionGetKart(session: t.Handle<"Session">, index: number): t.Kart | undefined {
  return withMemory((m) => {
    const kart = m.putStruct(208);
    return m.check((m.module as Exports)._kartstep_session_get_kart(pointerOf(session, "Session"), unsigned(index), kart)) ? readKart(m, kart) : undefined;
  });
}

export function sessionGetStanding(session: t.Handle<"Session">, index: number): t.Kart | undefined {
  return withMemory((m) => {
    const kart = m.putStruct(208);
    return m.check((m.module as Exports)._kartstep_session_get_standing(pointerOf(session, "Session"), unsigned(index), kart)) ? readKart(m, kart) : undefined;
  });
}

export function sessionGetLapTime(session: t.Handle<"Session">, kart: number, index: number): number | undefined {
  return withMemory((m) => {
    const seconds = m.reserve(8);
    return m.check((m.module as Exports)._kartstep_session_get_lap_time(pointerOf(session, "Session"), unsigned(kart), unsigned(index), seconds)) ? m.f64(seconds) : undefined;
  });
}

export function sessionGetSplit(session: t.Handle<"Session">, kart: number, index: number): number | undefined {
  return withMemory((m) => {
    const seconds = m.reserve(8);
    return m.check((m.module as Exports)._kartstep_session_get_split(pointerOf(session, "Session"), unsigned(kart), unsigned(index), seconds)) ? m.f64(seconds) : undefined;
  });
}

export function sessionGetGame(session: t.Handle<"Session">): t.Game | undefined {
  return withMemory((m) => {
    const game = m.putStruct(48);
    return m.check((m.module as Exports)._kartstep_session_get_game(pointerOf(session, "Session"), game)) ? readGame(m, game) : undefined;
  });
}

export function sessionGetTeamScore(session: t.Handle<"Session">, team: number): number | undefined {
  return withMemory((m) => {
    const score = m.reserve(8);
    return m.check((m.module as Exports)._kartstep_session_get_team_score(pointerOf(session, "Session"), unsigned(team), score)) ? Number(m.i64(score)) : undefined;
  });
}

export function sessionGetKind(session: t.Handle<"Session">, index: number): t.Kind | undefined {
  return withMemory((m) => {
    const kind = m.putStruct(40);
    return m.check((m.module as Exports)._kartstep_session_get_kind(pointerOf(session, "Session"), unsigned(index), kind)) ? readKind(m, kind) : undefined;
  });
}

export function sessionGetObject(session: t.Handle<"Session">, index: number): t.GameObject | undefined {
  return withMemory((m) => {
    const object = m.putStruct(48);
    return m.check((m.module as Exports)._kartstep_session_get_object(pointerOf(session, "Session"), unsigned(index), object)) ? readGameObject(m, object) : undefined;
  });
}

export function sessionPollEvent(session: t.Handle<"Session">): t.RaceEvent | undefined {
  return withMemory((m) => {
    const event = m.putStruct(56);
    return m.check((m.module as Exports)._kartstep_session_poll_event(pointerOf(session, "Session"), event)) ? readRaceEvent(m, event) : undefined;
  });
}

export function sessionGetConnection(session: t.Handle<"Session">): t.Connection {
  return withMemory((m) => {
    const connection = m.putStruct(48);
    m.check((m.module as Exports)._kartstep_session_get_connection(pointerOf(session, "Session"), connection));
    return readConnection(m, connection);
  });
}

export function sessionGetLobby(session: t.Handle<"Session">): t.Lobby | undefined {
  return withMemory((m) => {
    const lobby = m.putStruct(52);
    return m.check((m.module as Exports)._kartstep_session_get_lobby(pointerOf(session, "Session"), lobby)) ? readLobby(m, lobby) : undefined;
  });
}

export function sessionGetMember(session: t.Handle<"Session">, index: number): t.Member | undefined {
  return withMemory((m) => {
    const member = m.putStruct(52);
    return m.check((m.module as Exports)._kartstep_session_get_member(pointerOf(session, "Session"), unsigned(index), member)) ? readMember(m, member) : undefined;
  });
}

export function sessionGetLobbyTrack(session: t.Handle<"Session">, index: number): t.LobbyTrack | undefined {
  return withMemory((m) => {
    const track = m.putStruct(16);
    return m.check((m.module as Exports)._kartstep_session_get_lobby_track(pointerOf(session, "Session"), unsigned(index), track)) ? readLobbyTrack(m, track) : undefined;
  });
}

export function sessionChooseVehicles(session: t.Handle<"Session">, names: readonly string[]): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_choose_vehicles(pointerOf(session, "Session"), m.putWords(names.map((item) => m.putText(item))), names.length));
  });
}

export function sessionSetReady(session: t.Handle<"Session">, ready: boolean): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_set_ready(pointerOf(session, "Session"), Number(ready)));
  });
}

export function sessionChooseTeams(session: t.Handle<"Session">, teams: Uint8Array): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_choose_teams(pointerOf(session, "Session"), m.putBytes(teams), teams.length));
  });
}

export function sessionVote(session: t.Handle<"Session">, track: number): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_vote(pointerOf(session, "Session"), unsigned(track)));
  });
}

export function sessionStartRace(session: t.Handle<"Session">): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_start_race(pointerOf(session, "Session")));
  });
}

export function sessionEndRace(session: t.Handle<"Session">): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_end_race(pointerOf(session, "Session")));
  });
}

export function sessionGetCup(session: t.Handle<"Session">): t.Cup | undefined {
  return withMemory((m) => {
    const cup = m.putStruct(20);
    return m.check((m.module as Exports)._kartstep_session_get_cup(pointerOf(session, "Session"), cup)) ? readCup(m, cup) : undefined;
  });
}

export function sessionGetCupKart(session: t.Handle<"Session">, index: number): t.CupStanding | undefined {
  return withMemory((m) => {
    const standing = m.putStruct(36);
    return m.check((m.module as Exports)._kartstep_session_get_cup_kart(pointerOf(session, "Session"), unsigned(index), standing)) ? readCupStanding(m, standing) : undefined;
  });
}

export function sessionGetCupTeam(session: t.Handle<"Session">, index: number): t.CupStanding | undefined {
  return withMemory((m) => {
    const standing = m.putStruct(36);
    return m.check((m.module as Exports)._kartstep_session_get_cup_team(pointerOf(session, "Session"), unsigned(index), standing)) ? readCupStanding(m, standing) : undefined;
  });
}

export function sessionSendMessage(session: t.Handle<"Session">, bytes: Uint8Array): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_send_message(pointerOf(session, "Session"), m.putBytes(bytes), bytes.length));
  });
}

export function sessionLeave(session: t.Handle<"Session">): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_leave(pointerOf(session, "Session")));
  });
}

export function sessionGetNetwork(session: t.Handle<"Session">): t.Network {
  return withMemory((m) => {
    const network = m.putStruct(80);
    m.check((m.module as Exports)._kartstep_session_get_network(pointerOf(session, "Session"), network));
    return readNetwork(m, network);
  });
}

export function sessionImpair(session: t.Handle<"Session">, delay: number, jitter: number, loss: number): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_impair(pointerOf(session, "Session"), delay, jitter, loss));
  });
}

export function sessionPutDatagram(session: t.Handle<"Session">, bytes: Uint8Array): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_put_datagram(pointerOf(session, "Session"), m.putBytes(bytes), bytes.length));
  });
}

export function sessionTakeDatagram(session: t.Handle<"Session">): Uint8Array<ArrayBuffer> | undefined {
  return withMemory((m) => {
    const buffer = m.reserve(t.DATAGRAM_BYTES_MAX);
    const byteCount = m.reserve(8);
    return m.check((m.module as Exports)._kartstep_session_take_datagram(pointerOf(session, "Session"), buffer, t.DATAGRAM_BYTES_MAX, byteCount)) ? new Uint8Array(m.copy(buffer, m.u32(byteCount), 1)) : undefined;
  });
}

export function sessionEncodeReplay(session: t.Handle<"Session">): Uint8Array<ArrayBuffer> {
  return withMemory((m) => {
    const bytes = m.reserve(8);
    const byteCount = m.reserve(8);
    m.check((m.module as Exports)._kartstep_session_encode_replay(pointerOf(session, "Session"), bytes, byteCount));
    return new Uint8Array(m.copy(m.u32(bytes), m.u32(byteCount), 1));
  });
}

export function sessionSaveReplay(session: t.Handle<"Session">, path: string): void {
  withMemory((m) => {
    m.check((m.module as Exports)._kartstep_session_save_replay(pointerOf(session, "Session"), m.putText(path)));
  });
}

export function verifyReplay(source: t.ReplaySource, trustedKeys: readonly string[]): t.Verification {
  return withMemory((m) => {
    const verification = m.putStruct(32);
    m.check((m.module as Exports)._kartstep_verify_replay(putReplaySource(m, source), m.putWords(trustedKeys.map((item) => m.putText(item))), trustedKeys.length, verification));
    return readVerification(m, verification);
  });
}

export function getVerifiedKart(index: number): t.VerifiedKart | undefined {
  return withMemory((m) => {
    const kart = m.putStruct(72);
    return m.check((m.module as Exports)._kartstep_get_verified_kart(unsigned(index), kart)) ? readVerifiedKart(m, kart) : undefined;
  });
}
