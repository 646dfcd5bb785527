"""What the C types of kartstep.h leave to its comments. A key is OWNER.NAME, of a struct's field or a function's
parameter, or a NAME that means the same everywhere. A pointer to numbers that is not here is an error."""

# The enumerations whose constants share no prefix, by their first. Those of "" are plain constants.
ENUMERATION_NAMES = {"ticks_per_second": "", "ok": "status", "confirmed": "certainty"}
# Prefixes that would read badly as names, or clash with a struct's.
RENAMED_ENUMERATIONS = {
    "online": "online_flag",
    "offline": "offline_flag",
    "bot": "skill",
    "event": "event_kind",
    "pose": "pose_kind",
}
BIT_ENUMERATIONS = {"online_flag", "offline_flag", "button"}

CHOICES = {
    "bots": "skill",
    "buttons": "button",
    "certainty": "certainty",
    "end": "end",
    "event.kind": "event_kind",
    "item": "item",
    "layout": "layout",
    "look": "look",
    "model": "model",
    "offline_options.flags": "offline_flag",
    "online_options.flags": "online_flag",
    "phase": "phase",
    "role": "role",
    "skill": "skill",
    "surface": "surface",
    "use": "use",
    "verdict": "verdict",
    "which": "pose_kind",
}

# With every name that starts with `is_` or `has_`.
FLAGS = {
    "backwards",
    "boosting",
    "closed",
    "connected",
    "drafting",
    "eliminated",
    "finished",
    "fresh",
    "friendly_fire",
    "local",
    "off_course",
    "rankable",
    "ranks_by_score",
    "ready",
    "recovering",
    "rescue",
    "roulette",
    "shielded",
    "slowed",
    "spinning",
    "strict",
    "stunned",
    "vehicle_changed",
    "wrong_way",
    "zipper",
}

# What counts each list, and how many items it has for each that is counted.
LISTS = {
    "bots": ("bot_count", 1),
    "bytes": ("byte_count", 1),
    "data": ("data_size", 1),
    "lap_times_us": ("lap_count", 1),
    "member.teams": ("seats", 1),
    "member.vehicles": ("seats", 1),
    "mesh.indices": ("triangle_count", 3),
    "mesh.materials": ("triangle_count", 1),
    "mesh.vertices": ("vertex_count", 3),
    "mesh.walls": ("triangle_count", 1),
    "names": ("count", 1),
    "objections": ("objection_count", 1),
    "offline_options.options": ("option_count", 1),
    "oil": ("oil_count", 3),
    "own_vehicles": ("own_vehicle_count", 1),
    "path.centres": ("node_count", 3),
    "path.distances": ("node_count", 1),
    "path.left_edges": ("node_count", 3),
    "path.right_edges": ("node_count", 3),
    "pickups_present": ("pickup_count", 1),
    "room_options": ("room_option_count", 1),
    "rules_hashes": ("rules_count", 1),
    "session_choose_teams.teams": ("count", 1),
    "splits_us": ("split_count", 1),
    "trusted_keys": ("key_count", 1),
    "vehicles": ("vehicle_count", 1),
}
# Counts that say something of their own.
SHOWN_COUNTS = {"seats"}

SIZED_TEXTS = {"verified_kart.player_id": "player_id_size"}
BUFFERS = {"session_take_datagram.buffer": "datagram_bytes_max"}

# Functions with an output that never give KARTSTEP_NONE.
ALWAYS_FOUND = {
    "session_encode_replay",
    "session_get_connection",
    "session_get_network",
    "session_get_state",
    "session_open_offline",
    "session_open_online",
    "session_open_replay",
    "track_get_info",
    "track_get_mesh",
    "track_load",
    "track_open",
    "verify_replay",
}
