/* Kartstep's C API: tracks, and online, offline and replayed races, for any engine. C99.
 *
 * Space    Metres, seconds and radians. Right-handed, Y up. An unturned kart faces +Z and has +X on its left.
 *          Points are x, y, z and quaternions x, y, z, w.
 * Errors   A function that can fail returns a `kartstep_status`, and `kartstep_last_error` says why. It
 *          writes nothing unless it returns KARTSTEP_OK, except that a handle it failed to make is NULL.
 *          No pointer may be NULL unless its comment allows it. No exception leaves the library.
 * Structs  Each starts with its size, which the caller sets, also for those that the library fills:
 *              kartstep_pose pose = {.size = sizeof pose};
 *          Later versions only add fields at the end, so a program and a library of different ages work
 *          together. Fields that the library does not know read as zero; an option that it does not know is
 *          refused unless it is zero. Zero is every option's default. Lists of structs are read one index at
 *          a time, so no array depends on a struct's size. Expect constants that are not listed here.
 * Text     UTF-8 that ends in a zero byte, paths included. In options, "" is the same as NULL. The library
 *          copies whatever it is given. What it returns is its own, and lasts for as long as the comment
 *          says. In people's text, control characters and bytes that are not UTF-8 are spelled \xNN.
 * Threads  A session belongs to one thread at a time. Different sessions are independent, and any number of
 *          threads may read a track. The library calls nothing back. Its only threads are those of
 *          KARTSTEP_ONLINE_THREAD, and each ends when its session is freed. */

#ifndef KARTSTEP_H
#define KARTSTEP_H

/* NOLINTBEGIN: this is C. */

#include <stdint.h>

#if defined(_WIN32) && defined(KARTSTEP_BUILDING_LIBRARY)
#define KARTSTEP_API __declspec(dllexport)
#elif defined(_WIN32)
#define KARTSTEP_API __declspec(dllimport)
#elif defined(__GNUC__)
#define KARTSTEP_API __attribute__((visibility("default")))
#else
#define KARTSTEP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

/** Goes up by one whenever something is added. */
#define KARTSTEP_API_VERSION 2

enum {
    KARTSTEP_TICKS_PER_SECOND = 30,
    KARTSTEP_KARTS_MAX = 16,
    KARTSTEP_SEATS_MAX = 4, /**< Karts that one session may drive, for split screen. */
    KARTSTEP_DATAGRAM_BYTES_MAX = 1200,
    KARTSTEP_MESSAGE_BYTES_MAX = 1024
};

/** A kart collides as a sphere of this radius, whose centre rides this high over the ground. */
#define KARTSTEP_KART_RADIUS 0.625f
#define KARTSTEP_RIDE_HEIGHT 0.75f
#define KARTSTEP_OIL_RADIUS 1.75f

/** Negative for an error. */
typedef int32_t kartstep_status;
enum {
    KARTSTEP_OK = 0,
    /** No error, but nothing there: an index past the end, an empty queue, a miss, or no race yet. */
    KARTSTEP_NONE = 1,
    KARTSTEP_ERROR_ARGUMENT = -1, /**< A null pointer, a bad size, or a number out of range. */
    KARTSTEP_ERROR_INPUT = -2,    /**< A file, name, address, key or option that cannot be used. */
    KARTSTEP_ERROR_STATE = -3,    /**< Not for this kind of session, or not just now. */
    KARTSTEP_ERROR_MEMORY = -4,
    KARTSTEP_ERROR_INTERNAL = -5
};

/** The library's KARTSTEP_API_VERSION. */
KARTSTEP_API uint32_t kartstep_api_version(void);
/** The release, such as "0.1.0". It lasts for ever. */
KARTSTEP_API const char* kartstep_version(void);
/** The cause of this thread's latest error, or "". It lasts until the thread's next error. */
KARTSTEP_API const char* kartstep_last_error(void);

/** Where a kart is. */
typedef struct kartstep_pose {
    uint32_t size;
    float position[3]; /**< Of its sphere's centre. */
    float rotation[4]; /**< Of its body as drawn: with pitch, roll, and the swing of a drift or a spin. */
    float velocity[3];
    /** Without that swing, for a camera: the kart faces (sin, 0, cos) of it. -pi to pi. A plane keeps its
     * heading through a loop. */
    float heading;
    uint32_t cuts; /**< Changes when a smoothed pose jumps on purpose, as at a respawn: cut the camera too. */
} kartstep_pose;

/* ---- Built-in content ---- */

/** Handling models. `kartstep_session_set_input` says how `grip` and the plane are steered. */
enum {
    KARTSTEP_MODEL_DKR = 0,
    KARTSTEP_MODEL_POD = 1,
    KARTSTEP_MODEL_GRIP = 2,
    KARTSTEP_MODEL_MOMENTUM = 3,
    KARTSTEP_MODEL_DKR_EXACT = 4, /**< A car, with the controls of KARTSTEP_MODEL_DKR. */
    KARTSTEP_MODEL_DKR_PLANE = 5, /**< The one that flies. Its pose may be at any attitude. */
    KARTSTEP_MODEL_KART = 6       /**< It hops and drifts with KARTSTEP_BUTTON_DRIFT. */
};

typedef struct kartstep_vehicle {
    uint32_t size;
    int32_t model;
    const char* name; /**< Such as "kart/medium". It lasts for ever. */
} kartstep_vehicle;

/** In alphabetical order. */
KARTSTEP_API kartstep_status kartstep_builtin_vehicle(uint32_t index, kartstep_vehicle* vehicle);
/** The circuits, shortest first, and then the others. The name lasts for ever. */
KARTSTEP_API kartstep_status kartstep_builtin_track(uint32_t index, const char** name);
/** "classic" first, and any of a studio's own C++ last. The name lasts for ever. */
KARTSTEP_API kartstep_status kartstep_builtin_game(uint32_t index, const char** name);

/* ---- Tracks. What these functions point to lasts until the handle is freed. ---- */

typedef struct kartstep_track kartstep_track;

/** A built-in track by its name, or else a .kstrack file. */
KARTSTEP_API kartstep_status kartstep_track_open(const char* name_or_path, kartstep_track** track);
/** From the bytes of a .kstrack file. */
KARTSTEP_API kartstep_status kartstep_track_load(const void* bytes, uint32_t byte_count,
                                                 kartstep_track** track);
/** NULL is allowed. Sessions that were given the track keep what they need. */
KARTSTEP_API void kartstep_track_free(kartstep_track* track);

enum {
    KARTSTEP_LAYOUT_CIRCUIT = 0,
    KARTSTEP_LAYOUT_SPRINT = 1, /**< Its one lap runs from a start line to a finish line. */
    KARTSTEP_LAYOUT_ARENA = 2   /**< It has no path, lap or checkpoint. Its grid slots are spawn points. */
};

typedef struct kartstep_track_info {
    uint32_t size;
    float lap_length;
    const char* name;
    const char* hash; /**< 64 hexadecimal digits, equal for equal tracks. */
    uint32_t material_count;
    uint32_t path_count;
    uint32_t grid_slot_count;
    uint32_t pickup_count;
    int32_t layout;
    uint32_t checkpoint_count;
    uint32_t marker_count;
    uint32_t start_node; /**< The nodes of path 0 on the start and finish lines: both 0 on a circuit. */
    uint32_t finish_node;
} kartstep_track_info;

KARTSTEP_API kartstep_status kartstep_track_get_info(const kartstep_track* track, kartstep_track_info* info);

/** What karts collide with. Floors run anticlockwise seen from above. Walls face either way, and every
 * triangle is solid from both sides. Triangles without area are left out. */
typedef struct kartstep_mesh {
    uint32_t size;
    uint32_t vertex_count;
    const float* vertices;     /**< Three for each vertex. */
    const uint32_t* indices;   /**< Three for each triangle. */
    const uint16_t* materials; /**< One for each triangle. */
    const uint8_t* walls;      /**< One for each triangle: 1 if it is too steep to drive on, else 0. */
    uint32_t triangle_count;
    float low[3]; /**< The corners of a box round the vertices. */
    float high[3];
} kartstep_mesh;

KARTSTEP_API kartstep_status kartstep_track_get_mesh(const kartstep_track* track, kartstep_mesh* mesh);

enum {
    KARTSTEP_SURFACE_ROAD = 0,
    KARTSTEP_SURFACE_GRASS = 1,
    KARTSTEP_SURFACE_SAND = 2,
    KARTSTEP_SURFACE_ICE = 3
};

typedef struct kartstep_material {
    uint32_t size;
    int32_t surface;
    const char* name;
    uint32_t zipper;    /**< 1 if it boosts a kart. */
    uint32_t rescue;    /**< 1 if it puts a kart back on the road. */
    float speed_factor; /**< Scales top speed, on top of what the surface does. */
} kartstep_material;

KARTSTEP_API kartstep_status kartstep_track_get_material(const kartstep_track* track, uint32_t index,
                                                         kartstep_material* material);

/** The road as a line of nodes, in racing order. Path 0 is the lap. On a circuit its last node leads to its
 * first, and the finish line runs from the first's left edge to its right. On a sprint it is open, and has
 * road before the start and beyond the finish. The others are branches, which start and end on nodes of the
 * lap. */
typedef struct kartstep_path {
    uint32_t size;
    uint32_t node_count;
    const float* centres;     /**< Three for each node. */
    const float* left_edges;  /**< Three for each node, level with its centre. */
    const float* right_edges; /**< Likewise. */
    const float*
        distances;   /**< One for each node: metres of the lap from the start line; negative before it. */
    uint32_t closed; /**< 1 if its last node leads to its first, else 0. */
} kartstep_path;

KARTSTEP_API kartstep_status kartstep_track_get_path(const kartstep_track* track, uint32_t index,
                                                     kartstep_path* path);

/** Where a split is taken: on the centre line of path 0, in racing order. A track that has none of its own
 * has them at thirds of the lap. */
typedef struct kartstep_checkpoint {
    uint32_t size;
    float distance; /**< Metres into the lap. */
    float position[3];
    float heading; /**< Of the road, as in `kartstep_pose`. */
} kartstep_checkpoint;

KARTSTEP_API kartstep_status kartstep_track_get_checkpoint(const kartstep_track* track, uint32_t index,
                                                           kartstep_checkpoint* checkpoint);

/** A named pose, which means something only to a game. */
typedef struct kartstep_marker {
    uint32_t size;
    float position[3];
    const char* name; /**< Without its `@`. Several may share one. */
    float rotation[4];
    float heading; /**< As in `kartstep_pose`. */
} kartstep_marker;

KARTSTEP_API kartstep_status kartstep_track_get_marker(const kartstep_track* track, uint32_t index,
                                                       kartstep_marker* marker);

/** A level kart in that slot of the grid; 0 is pole position. */
KARTSTEP_API kartstep_status kartstep_track_get_grid_slot(const kartstep_track* track, uint32_t index,
                                                          kartstep_pose* pose);

/** What lies on a track, and what a kart holds, in the classic game. For any game, see `kartstep_kind`. */
enum { KARTSTEP_ITEM_NONE = 0, KARTSTEP_ITEM_BANANA = 1, KARTSTEP_ITEM_BOOST = 2, KARTSTEP_ITEM_OIL = 3 };

typedef struct kartstep_pickup {
    uint32_t size;
    int32_t item;
    float position[3]; /**< On the ground. */
} kartstep_pickup;

KARTSTEP_API kartstep_status kartstep_track_get_pickup(const kartstep_track* track, uint32_t index,
                                                       kartstep_pickup* pickup);

typedef struct kartstep_hit {
    uint32_t size;
    uint32_t triangle; /**< Of the mesh. */
    float distance;    /**< Metres from the ray's start. */
    float position[3];
    float normal[3]; /**< A unit vector, on the side from which the ray came. */
} kartstep_hit;

/** The first floor or wall on the straight way between two points, or KARTSTEP_NONE. Aim it down for the
 * ground under a kart, or from a kart to its camera. A track's first ray also builds an index. */
KARTSTEP_API kartstep_status kartstep_track_cast_ray(const kartstep_track* track, const float from[3],
                                                     const float to[3], kartstep_hit* hit);

/* ---- Opening a session: online, offline or a replay. One frame loop serves all three. ---- */

typedef struct kartstep_session kartstep_session;

enum {
    KARTSTEP_ONLINE_SPECTATE = 1,       /**< Watch, without a seat. */
    KARTSTEP_ONLINE_READY_MANUALLY = 2, /**< Wait in each lobby for `kartstep_session_set_ready`. */
    KARTSTEP_ONLINE_OWN_TRANSPORT = 4,  /**< No socket and no clock: see `kartstep_session_put_datagram`. */
    /** Open a private room, unless there is a ticket. Friends give its `kartstep_connection.room` as theirs.
     */
    KARTSTEP_ONLINE_OPEN_ROOM = 8,
    /** For any game that draws. While a frame is slow, a thread of the session's own keeps the connection and
     * sends the controls last set, or a bot's, on time; a strict room still waits for the caller. What the
     * caller reads changes only when it updates, and that update returns any error of the thread's. Not with
     * KARTSTEP_ONLINE_OWN_TRANSPORT. */
    KARTSTEP_ONLINE_THREAD = 16
};

/** Every pointer may be NULL, except that there is either an address or KARTSTEP_ONLINE_OWN_TRANSPORT. */
typedef struct kartstep_online_options {
    uint32_t size;
    uint32_t flags;
    const char* address;    /**< "HOST:PORT". */
    const char* token;      /**< From the game's backend. It decides the key, room, seats, name and data. */
    const char* server_key; /**< Without this, a token or a ticket, whoever answers is believed. */
    const char* ticket;     /**< From an earlier `kartstep_connection`, to take its seats back. */
    const char* room;       /**< Default: a quick match. */
    const char* name;       /**< Up to 32 bytes. */
    const void* data;       /**< The game's own, which other players see: up to 128 bytes. */
    const char* const* vehicles; /**< Dealt round the seats. Default: the room chooses. */
    const kartstep_track* track; /**< Saves a download if the room races on it, as built-in tracks do. */
    uint32_t data_size;
    uint32_t vehicle_count;
    uint32_t seats;    /**< Default 1. */
    uint32_t reserved; /**< Zero. */
    /** For KARTSTEP_ONLINE_OPEN_ROOM, as "cup=meadow" or "laps=2"; repeat a key for a list. 320 bytes in all.
     */
    const char* const* room_options;
    uint32_t room_option_count;
    uint32_t team; /**< The team to wish for, from 1. Default: the room chooses. */
} kartstep_online_options;

/** Starts to connect. It blocks only to look up a host's name. A refusal or a timeout comes later, as
 * KARTSTEP_PHASE_CLOSED. */
KARTSTEP_API kartstep_status kartstep_session_open_online(const kartstep_online_options* options,
                                                          kartstep_session** session);

/** A skill is one of these, or 100 plus a strength in hundredths: 155 is between skilled and expert. */
enum {
    KARTSTEP_BOT_NONE = 0,
    KARTSTEP_BOT_NOVICE = 1,
    KARTSTEP_BOT_SKILLED = 2,
    KARTSTEP_BOT_EXPERT = 3,
    KARTSTEP_BOT_MASTER = 4
};

enum {
    KARTSTEP_OFFLINE_SPECTATE = 1, /**< Bots drive every kart. */
    KARTSTEP_OFFLINE_NO_CONTACTS = 2,
    KARTSTEP_OFFLINE_NO_BANANAS = 4,
    KARTSTEP_OFFLINE_NO_BOOSTS = 8,
    KARTSTEP_OFFLINE_NO_OIL = 16,
    KARTSTEP_OFFLINE_VITAMIN_B = 32,    /**< A cheat: twenty bananas count instead of ten. */
    KARTSTEP_OFFLINE_BOGUS_BANANAS = 64 /**< A cheat: bananas slow a kart. */
};

/** A .ksgame or .ksvehicle file, as the `kartstep` command bakes it: either a path or its bytes. */
typedef struct kartstep_baked {
    uint32_t size;
    uint32_t byte_count;
    const void* bytes;
    const char* path;
    const char* name; /**< What to call it. NULL keeps the name that it was baked with. */
} kartstep_baked;

/** Every pointer may be NULL. Seat 0 drives kart 0, from pole position, and so on; bots drive the rest. */
typedef struct kartstep_offline_options {
    uint32_t size;
    uint32_t flags;
    uint64_t seed;               /**< Varies the race, and how bots drive. */
    const kartstep_track* track; /**< Default: "meadow". */
    /** For a race against a ghost: a session whose race gives the track, game, teams, seed, laps, limits,
     * switches, cheats and allowed vehicles, in place of those here. Its karts' vehicles are then the
     * default. */
    const kartstep_session* rules_of;
    const char* name; /**< The player's: up to 32 bytes. */
    /** Names, dealt round the grid. Default: `own_vehicles`, or else "dkr/diddy", which is "kart/medium" in a
     * build with KARTSTEP_OWN_CONTENT_ONLY. */
    const char* const* vehicles;
    const int32_t* bots; /**< Skills, dealt round the karts without a seat. Default: expert. */
    uint32_t vehicle_count;
    uint32_t bot_count;
    uint32_t karts;           /**< Default 8, or as many as a smaller grid holds. */
    uint32_t seats;           /**< Default 1. */
    uint32_t laps;            /**< Up to 99. Default 3. Only a circuit has more than one. */
    uint32_t time_limit_s;    /**< Up to 7,200. Default: to suit the distance. */
    uint32_t finish_window_s; /**< What the others have once the winner is home. Default: the time limit. */
    uint32_t reserved;        /**< Zero. */
    /** Any race option by its key, as "game=party" or "teams=2"; repeat a key for a list. These come
     * after the fields above and `rules_of`, and name only what is built in or given here, never a file. */
    const char* const* options;
    uint32_t option_count;
    uint32_t own_vehicle_count;
    const kartstep_baked* const* own_vehicles; /**< `vehicles` may name these as well as the built-in ones. */
    const kartstep_baked* own_game;            /**< Default: "classic". */
} kartstep_offline_options;

/** The same options, inputs and times give the same race on every machine. */
KARTSTEP_API kartstep_status kartstep_session_open_offline(const kartstep_offline_options* options,
                                                           kartstep_session** session);

/** What is asked of a replay, as by the options of `kartstep verify`. */
typedef struct kartstep_expectations {
    uint32_t size;
    uint32_t karts; /**< A kart is ranked only from a race of at most this many. Default 1. */
    const char* const* trusted_keys; /**< Servers' keys as text. What they signed has no budget. */
    const char* const* rules_hashes; /**< The race must have one of them. Without any, no kart is rankable. */
    uint32_t key_count;
    uint32_t rules_count;
    uint32_t budget;   /**< How many times the default work a replay may take, up to 1,000,000. Default 1. */
    uint32_t reserved; /**< Zero. */
} kartstep_expectations;

/** A .ksr file: either a path or its bytes. Its track is the one that it embeds, a built-in one, `track`, or
 * HASH.kstrack beside the path. */
typedef struct kartstep_replay_source {
    uint32_t size;
    uint32_t byte_count;
    const void* bytes;
    const char* path;
    const kartstep_track* track;           /**< May be NULL. */
    const kartstep_expectations* expected; /**< May be NULL. */
} kartstep_replay_source;

/** A file that stops short plays as far as it goes, and one that strays from its own hashes gives
 * KARTSTEP_EVENT_DESYNCED. Only `kartstep_verify_replay` says whether it is true. Of `expected`, only the
 * keys and the budget count: a track beyond the budget is an error, and a race beyond it ends as stopped. */
KARTSTEP_API kartstep_status kartstep_session_open_replay(const kartstep_replay_source* source,
                                                          kartstep_session** session);

/** NULL is allowed. It tells a server nothing, so the seats stay for a ticket: see `kartstep_session_leave`.
 */
KARTSTEP_API void kartstep_session_free(kartstep_session* session);

/* ---- Each frame: set the inputs, update, drain the events, and draw. ----
 * What a session's structs point to lasts until it is next updated, made to seek or leave, or freed. */

enum {
    KARTSTEP_BUTTON_ACCELERATE = 1,
    KARTSTEP_BUTTON_BRAKE = 2,
    KARTSTEP_BUTTON_DRIFT = 4, /**< A pod's boost, and a plane's R. */
    KARTSTEP_BUTTON_ITEM = 8,
    KARTSTEP_BUTTON_RECOVER = 16,
    KARTSTEP_BUTTON_GAME = 256 /**< The first of eight bits that are the game's own. The race ignores them. */
};

/** The controls of a seat, until they are set again. `x` steers right and `y` is pushed away, from -1 to 1,
 * and more counts as that; for `grip` they are the pointer's place. A press or a release that is shorter than
 * a tick still counts for one. A seat that the session lacks, up to KARTSTEP_SEATS_MAX, is ignored.
 *
 * The DKR car, exact or not, and the plane have a dead zone of their own, as in their game: they ignore an
 * axis up to 0.11 from the centre. Take that into account before you add one for a stick.
 *
 * In a plane `y` is the elevator: above 0 it dives and below 0 it climbs, so keep the pedals out of it. DRIFT
 * tightens turns and climbs. Pressed twice within a third of a second, at speed, it starts a trick: a loop
 * downward with `y` pushed away, else a barrel roll with `x` to one side, else a loop upward. */
KARTSTEP_API kartstep_status kartstep_session_set_input(kartstep_session* session, uint32_t seat, float x,
                                                        float y, uint32_t buttons);
/** Hands a seat to a bot, or with KARTSTEP_BOT_NONE takes it back. */
KARTSTEP_API kartstep_status kartstep_session_set_bot(kartstep_session* session, uint32_t seat,
                                                      int32_t skill);

/** Lets `seconds` pass, from 0 to 3,600, and runs the ticks that fall due. Offline and in a replay this is
 * the only clock: pass 0 to pause, and scale it to change the speed. An online session ignores it and reads
 * the system's steady clock, unless the transport is the caller's. Without KARTSTEP_ONLINE_THREAD, update it
 * at least 30 times a second, or its inputs will be late. */
KARTSTEP_API kartstep_status kartstep_session_update(kartstep_session* session, double seconds);

/** Takes a replay to a `kartstep_state.time`, or as near as it goes, and reports no event on the way but
 * KARTSTEP_EVENT_DESYNCED. For a ghost, call it each frame with the live race's time, instead of updating. */
KARTSTEP_API kartstep_status kartstep_session_seek(kartstep_session* session, double time);

/** Offline races and replays are only ever `RACING`, countdown included, and then `RESULTS`. Online, `LOBBY`
 * follows `RESULTS` if the room races again; otherwise `CLOSED` does, and the race can still be read. */
enum {
    KARTSTEP_PHASE_CONNECTING = 0,
    KARTSTEP_PHASE_LOBBY = 1,
    KARTSTEP_PHASE_LOADING = 2,
    KARTSTEP_PHASE_RACING = 3,
    KARTSTEP_PHASE_RESULTS = 4,
    KARTSTEP_PHASE_CLOSED = 5
};

enum {
    KARTSTEP_END_NONE = 0,
    KARTSTEP_END_ALL_FINISHED = 1,
    KARTSTEP_END_TIME_LIMIT = 2,
    KARTSTEP_END_FINISH_WINDOW = 3,
    KARTSTEP_END_STOPPED = 4, /**< By the server, or where a replay of an unfinished race runs out. */
    KARTSTEP_END_DECIDED = 5  /**< By the game's rules. */
};

/** All but the phase is of the race last loaded, and zero until there is one. */
typedef struct kartstep_state {
    uint32_t size;
    int32_t phase;
    double time;       /**< Of the smoothed poses, from the start signal: negative in the countdown. */
    double start_time; /**< The time at which the countdown begins. */
    double end_time;   /**< The time at which a replay ends; otherwise the time limit. */
    uint64_t hash;     /**< Of the confirmed state: equal on every machine at the same tick. */
    uint32_t race;     /**< Counts from 1. When it changes, get the track and the karts again. */
    uint32_t kart_count;
    uint32_t laps;
    int32_t end;
    uint32_t tick;           /**< Ticks run, the countdown's included. Online, the last few are predicted. */
    uint32_t confirmed_tick; /**< Those that can no longer change. */
    uint32_t pickup_count;
    uint32_t oil_count;
    const uint8_t*
        pickups_present; /**< For each of the track's pickups, 1 if it is there: only ever in classic. */
    const float* oil;    /**< Three for each slick: its centre, on the ground. */
    int32_t layout;      /**< The track's. */
} kartstep_state;

KARTSTEP_API kartstep_status kartstep_session_get_state(const kartstep_session* session,
                                                        kartstep_state* state);

/** A new handle to the race's track, which the caller frees. */
KARTSTEP_API kartstep_status kartstep_session_get_track(const kartstep_session* session,
                                                        kartstep_track** track);

enum {
    /** To draw: between two ticks, with the network's corrections faded out. */
    KARTSTEP_POSE_SMOOTHED = 0,
    KARTSTEP_POSE_LATEST = 1,   /**< Exactly as at `kartstep_state.tick`. */
    KARTSTEP_POSE_CONFIRMED = 2 /**< Exactly as at `kartstep_state.confirmed_tick`. */
};

KARTSTEP_API kartstep_status kartstep_session_get_pose(const kartstep_session* session, uint32_t kart,
                                                       int32_t which, kartstep_pose* pose);

typedef struct kartstep_kart {
    uint32_t size;
    uint32_t index;
    const char* name;      /**< The player's or the bot's; it may be "". */
    const char* player_id; /**< The account that a token named, or "". */
    const char* vehicle;
    const void* data; /**< The game's own, from that player's options or token. */
    uint32_t data_size;
    int32_t model;
    int32_t seat; /**< The seat of this session that drives it, or -1. */

    /* As of the latest tick. */
    float speed;       /**< Metres a second over the ground, or a plane's through the air; < 0 in reverse. */
    float heat;        /**< 0 to 1, for a model that overheats. */
    int32_t drift;     /**< 1 in a drift to the right, -1 to the left, else 0. */
    uint32_t boosting; /**< 1 or 0, as are the next two. */
    uint32_t spinning;
    uint32_t recovering; /**< It has just been put back on the road, and others pass through it. */
    int32_t material;    /**< Under its wheels, or -1 in the air. */
    int32_t item;        /**< KARTSTEP_ITEM_NONE in any game but classic: see `held`. */
    uint32_t bananas;
    float input_x; /**< Its controls, as `kartstep_session_set_input` takes them. */
    float input_y;
    uint32_t buttons;
    float distance; /**< Metres raced, over all laps; negative on the grid. In an arena, metres driven. */

    /* As of the confirmed tick, so that no lap or finish is taken back. */
    uint32_t place; /**< From 1. */
    uint32_t laps_done;
    uint32_t finished; /**< 1 or 0. */
    uint32_t respawns;
    double lap_start; /**< The time at which its last lap ended: once it has finished, its result. */
    double last_lap;  /**< 0 until a lap is done. */
    double best_lap;
    uint32_t split_count; /**< Checkpoints passed, over all laps. */

    /* As of the latest tick. */
    uint32_t off_course; /**< 1 while it is beyond the run-off, or back on the road after a cut, else 0. */
    float recovery_in;   /**< While it is off the course, the seconds until it is put back. */
    uint32_t wrong_way;  /**< 1 or 0, as are the next four. Never 1 in physics 1. */
    uint32_t drafting;   /**< It is in another kart's slipstream. */
    uint32_t shielded;
    uint32_t stunned;
    uint32_t slowed;
    uint32_t drift_charge; /**< The mini-turbo that ending its drift would give: 0 to 3. */
    int32_t held;          /**< The index of the kind that it holds, or -1. */
    uint32_t held_count;
    uint32_t roulette; /**< 1 while its item is being drawn, else 0. */
    int32_t aura;      /**< The kind that is at work round it, such as a magnet, or -1. */
    int32_t lives;     /**< -1 in a game without them. */

    /* As of the confirmed tick. */
    uint32_t team; /**< From 1, or 0 for none. */
    int32_t score;
    uint32_t eliminated; /**< 1 or 0. It drives on, but passes through others and takes no part. */
    uint32_t items_used; /**< These two are 0 in physics 1. */
    uint32_t hits_taken;
} kartstep_kart;

KARTSTEP_API kartstep_status kartstep_session_get_kart(const kartstep_session* session, uint32_t index,
                                                       kartstep_kart* kart);
/** The karts in order of place, from 0 for the leader. Once the race has an end, these are its results. */
KARTSTEP_API kartstep_status kartstep_session_get_standing(const kartstep_session* session, uint32_t index,
                                                           kartstep_kart* kart);

/** How long a kart's lap took, from 0 for the first, as of the confirmed tick. Online, a time that fell
 * before the session joined, or in a stretch that a snapshot skipped, is 0. */
KARTSTEP_API kartstep_status kartstep_session_get_lap_time(const kartstep_session* session, uint32_t kart,
                                                           uint32_t index, double* seconds);
/** Likewise the time from the start signal to a checkpoint. The index counts on from lap to lap. */
KARTSTEP_API kartstep_status kartstep_session_get_split(const kartstep_session* session, uint32_t kart,
                                                        uint32_t index, double* seconds);

/** The race's items and mode. */
typedef struct kartstep_game {
    uint32_t size;
    uint32_t is_classic; /**< 1 or 0. */
    const char* name;
    /** Seconds from `kartstep_state.time` until the rules next decide something: a battle ends, or the last
     * kart is put out. Negative if they have no clock. */
    double time_left;
    uint32_t kind_count;
    uint32_t object_count;
    uint32_t teams;          /**< How many, or 0. */
    uint32_t ranks_by_score; /**< 1 or 0, as is the next. */
    uint32_t friendly_fire;
} kartstep_game;

KARTSTEP_API kartstep_status kartstep_session_get_game(const kartstep_session* session, kartstep_game* game);
/** The sum of its karts' scores, as of the confirmed tick. Teams count from 1. */
KARTSTEP_API kartstep_status kartstep_session_get_team_score(const kartstep_session* session, uint32_t team,
                                                             int64_t* score);

/** A shape to draw for a kind whose name you have no model for. */
enum {
    KARTSTEP_LOOK_BOX = 0,
    KARTSTEP_LOOK_BALLOON = 1,
    KARTSTEP_LOOK_BANANA = 2,
    KARTSTEP_LOOK_BOOST = 3,
    KARTSTEP_LOOK_SLICK = 4,
    KARTSTEP_LOOK_MISSILE = 5,
    KARTSTEP_LOOK_DISC = 6,
    KARTSTEP_LOOK_BOMB = 7,
    KARTSTEP_LOOK_MINE = 8,
    KARTSTEP_LOOK_BUBBLE = 9,
    KARTSTEP_LOOK_SHIELD = 10,
    KARTSTEP_LOOK_MAGNET = 11,
    KARTSTEP_LOOK_BOLT = 12,
    KARTSTEP_LOOK_BALL = 13,
    KARTSTEP_LOOK_PILLAR = 14,
    KARTSTEP_LOOK_RING = 15
};

/** What an object on the track is to a driver. */
enum {
    KARTSTEP_ROLE_ITEM_BOX = 0,
    KARTSTEP_ROLE_COLLECTIBLE = 1, /**< Worth taking whatever a kart holds. */
    KARTSTEP_ROLE_DANGER = 2,
    KARTSTEP_ROLE_PROP = 3 /**< Such as a ball or a goal. */
};

/** When a held item is best used. */
enum {
    KARTSTEP_USE_NONE = 0, /**< It is never held. */
    KARTSTEP_USE_BOOST = 1,
    KARTSTEP_USE_SHOT = 2,   /**< With a kart in the line of fire. */
    KARTSTEP_USE_SEEKER = 3, /**< With a kart ahead, within its range. */
    KARTSTEP_USE_TRAP = 4,
    KARTSTEP_USE_SHIELD = 5,
    KARTSTEP_USE_BURST = 6, /**< With a kart within its range, on any side. */
    KARTSTEP_USE_ANYTIME = 7
};

/** A kind of object, of item, or of both. A race's kinds never change. */
typedef struct kartstep_kind {
    uint32_t size;
    int32_t look;
    const char* name;
    uint32_t colour; /**< 0xRRGGBB. */
    float radius;    /**< To draw it at. */
    float reach;     /**< From its centre, within which it meets a kart's centre. */
    int32_t role;
    int32_t use;
    float range;
    uint32_t backwards; /**< 1 if using it with `y` under -0.5 sends it backwards, else 0. */
} kartstep_kind;

KARTSTEP_API kartstep_status kartstep_session_get_kind(const kartstep_session* session, uint32_t index,
                                                       kartstep_kind* kind);

/** A box, a shot, a trap or anything else that the rules have on the track. It is smoothed as karts are, and
 * shown at the same moment. */
typedef struct kartstep_object {
    uint32_t size;
    uint32_t id; /**< The same for as long as it lasts. A box that comes back has its old one. */
    uint32_t kind;
    int32_t owner;     /**< The kart that let it loose, or -1. */
    int32_t target;    /**< The kart that it is after, or -1. */
    float position[3]; /**< Of its centre. */
    float velocity[3];
    float heading; /**< As in `kartstep_pose`. */
} kartstep_object;

/** In order of id. There are at most 384. */
KARTSTEP_API kartstep_status kartstep_session_get_object(const kartstep_session* session, uint32_t index,
                                                         kartstep_object* object);

/** What a server can do to a kart. */
enum {
    KARTSTEP_COMMAND_BOOST = 0,
    KARTSTEP_COMMAND_SPIN = 1,
    KARTSTEP_COMMAND_IMPULSE = 2,
    KARTSTEP_COMMAND_BANANAS = 3,
    KARTSTEP_COMMAND_SLOW = 4,
    KARTSTEP_COMMAND_STUN = 5,
    KARTSTEP_COMMAND_SHIELD = 6,
    KARTSTEP_COMMAND_PLACE = 7,
    KARTSTEP_COMMAND_REVEAL = 8 /**< For no kart: the secret from which items are drawn. */
};

enum {
    /* What happens to a kart. */
    KARTSTEP_EVENT_LAP = 0,        /**< `value` is the laps done. Never predicted. */
    KARTSTEP_EVENT_FINISH = 1,     /**< Never predicted. */
    KARTSTEP_EVENT_PICKUP = 2,     /**< In classic. `value` is the index of the track's pickup. */
    KARTSTEP_EVENT_ITEM_USED = 3,  /**< `value` is the item in classic, and else KARTSTEP_ITEM_NONE. */
    KARTSTEP_EVENT_WALL_TOUCH = 4, /**< It began to touch one. */
    KARTSTEP_EVENT_CRASH = 5,
    KARTSTEP_EVENT_KART_TOUCH = 6, /**< `value` is the other kart. */
    KARTSTEP_EVENT_SPIN_OUT = 7,
    KARTSTEP_EVENT_RESPAWN = 8,
    /** `value` is the server's command, and `data` its name, such as "slow". A shield may have stopped it. */
    KARTSTEP_EVENT_COMMAND = 9,
    KARTSTEP_EVENT_ITEM_READY = 10, /**< Its roulette stopped. */
    KARTSTEP_EVENT_HIT = 11,
    KARTSTEP_EVENT_BLOCKED = 12,    /**< A shield, or the grace after a hit, stopped one. */
    KARTSTEP_EVENT_BLAST = 13,      /**< Something of the kart's blew up. */
    KARTSTEP_EVENT_SCORE = 14,      /**< `value` is the points gained, as an int32_t. */
    KARTSTEP_EVENT_ELIMINATED = 15, /**< Never predicted. */
    KARTSTEP_EVENT_GAME = 16,       /**< `value` means what a studio's own rules say. */
    KARTSTEP_EVENT_COLLECTED = 99,  /**< In any game but classic: it took a box or a banana. */

    /* What happens to a session. These are always confirmed. */
    KARTSTEP_EVENT_RACE_LOADED = 100,   /**< `value` is the race's number. */
    KARTSTEP_EVENT_RACE_ENDED = 101,    /**< Likewise. `data` is text: why it was stopped, if it was. */
    KARTSTEP_EVENT_JOINED = 102,        /**< The connection has its room and its ticket. */
    KARTSTEP_EVENT_LOBBY_CHANGED = 103, /**< See `kartstep_session_get_lobby`. */
    KARTSTEP_EVENT_CHOICE_REFUSED =
        104,                       /**< Choose vehicles to become ready. `data` is text: what was wrong. */
    KARTSTEP_EVENT_MESSAGE = 105,  /**< `data` is from the game's own code on the server. */
    KARTSTEP_EVENT_DESYNCED = 106, /**< The state at `tick` is wrong. Online, repair is automatic. */
    KARTSTEP_EVENT_RESTORED = 107, /**< A snapshot of `tick` came. Events just before it may be missing. */
    /** During a race, the room has another host, or a newcomer has taken a kart over and given it its name.
     */
    KARTSTEP_EVENT_SEATING_CHANGED = 108
};

/** Each prediction is followed by one confirmation or cancellation with the same id. An event that was not
 * foreseen, as none is offline, is only confirmed. One that a rollback moves to another tick gets a new id.
 */
enum { KARTSTEP_CONFIRMED = 0, KARTSTEP_PREDICTED = 1, KARTSTEP_CANCELLED = 2 };

typedef struct kartstep_event {
    uint32_t size;
    int32_t kind;
    uint64_t id; /**< Unique among a race's events of karts; 0 for a session's. */
    int32_t certainty;
    int32_t kart; /**< -1 for a session's. */
    uint32_t tick;
    uint32_t value;
    const char* data; /**< Never NULL, and followed by a zero byte. It lasts until the next poll. */
    uint32_t data_size;
    /** 1 if it is the first news of something: start the sound or the spark. 0 for a cancellation, and for
     * an event that was predicted before, even at a slightly different tick. */
    uint32_t fresh;
    int32_t other; /**< A second kart, or -1: for HIT and BLOCKED, the one that did it. */
    /** For ITEM_USED, ITEM_READY, HIT, BLOCKED and BLAST, the index of a `kartstep_kind`; otherwise -1. */
    int32_t object_kind;
} kartstep_event;

/** Takes the oldest event. Only the latest 4,096 are kept. */
KARTSTEP_API kartstep_status kartstep_session_poll_event(kartstep_session* session, kartstep_event* event);

/* ---- Online sessions only. Others get KARTSTEP_ERROR_STATE. ---- */

/** Text that is not known yet is "". */
typedef struct kartstep_connection {
    uint32_t size;
    uint32_t strict; /**< 1 if the room waits for inputs instead of keeping time. */
    const char* room;
    const char* server_key;
    const char* ticket; /**< Takes the seats back after a crash, so keep it private. "" for a spectator. */
    /** Once closed, for programs: "done" after leaving or the last race, "timed_out", "room_full" and so on.
     */
    const char* close_reason;
    const char* close_text; /**< For the player. */
    float spectator_delay;  /**< Seconds by which the room keeps spectators behind. */
    const void* data;       /**< The game's own, for the whole room. */
    uint32_t data_size;
    uint32_t is_private; /**< 1 if a client opened the room, and `room` is its code. */
    uint32_t is_host;    /**< 1 while this session may start and end races. */
} kartstep_connection;

KARTSTEP_API kartstep_status kartstep_session_get_connection(const kartstep_session* session,
                                                             kartstep_connection* connection);

typedef struct kartstep_lobby {
    uint32_t size;
    uint32_t race; /**< The number of the race that it gathers for. */
    const char* track_name;
    const char* const* vehicles; /**< The names of those allowed. */
    uint32_t vehicle_count;
    uint32_t laps;
    uint32_t seats; /**< For players, taken or not. */
    uint32_t member_count;
    float starts_in; /**< Seconds until the race starts whoever is ready; negative if it waits. */
    const char* game;
    uint32_t
        track_count;   /**< Of a cup, or 0. `track_name` and `laps` are of the one that would be raced now. */
    uint32_t has_vote; /**< 1 if players choose among them. */
    uint32_t teams;    /**< How many, or 0. */
} kartstep_lobby;

/** The latest that the server has sent, or KARTSTEP_NONE. */
KARTSTEP_API kartstep_status kartstep_session_get_lobby(const kartstep_session* session,
                                                        kartstep_lobby* lobby);

/** A player in the lobby. */
typedef struct kartstep_member {
    uint32_t size;
    uint32_t id; /**< The same for as long as the player is in the room. */
    const char* name;
    const void* data;
    const uint8_t* vehicles; /**< For each of its seats, an index into the lobby's vehicles. */
    uint32_t data_size;
    uint32_t seats;
    uint32_t ready; /**< 1 or 0, as are the next two. */
    uint32_t connected;
    uint32_t local;       /**< It is this session. */
    const uint8_t* teams; /**< For each of its seats, its team from 1; NULL in a room without teams. */
    int32_t vote;         /**< The index of the lobby's track that it has voted for, or -1. */
    uint32_t is_host;     /**< 1 or 0. */
} kartstep_member;

KARTSTEP_API kartstep_status kartstep_session_get_member(const kartstep_session* session, uint32_t index,
                                                         kartstep_member* member);

/** One of a cup's tracks, in the lobby. */
typedef struct kartstep_lobby_track {
    uint32_t size;
    uint32_t is_open; /**< 1 if it may be the next. No track comes again until all have been raced. */
    const char* name;
    uint32_t votes;
} kartstep_lobby_track;

KARTSTEP_API kartstep_status kartstep_session_get_lobby_track(const kartstep_session* session, uint32_t index,
                                                              kartstep_lobby_track* track);

/** Deals the lobby's vehicles round the seats, by name, for this race and later ones. Only in the lobby. */
KARTSTEP_API kartstep_status kartstep_session_choose_vehicles(kartstep_session* session,
                                                              const char* const* names, uint32_t count);
/** For the coming race. It does nothing outside the lobby, or for a spectator. */
KARTSTEP_API kartstep_status kartstep_session_set_ready(kartstep_session* session, uint32_t ready);

/** Deals wishes for teams round the seats: from 1, or 0 for any. Only in the lobby, whose members then show
 * what was granted: a team may be full, and the backend or a cup's first race may have fixed it. */
KARTSTEP_API kartstep_status kartstep_session_choose_teams(kartstep_session* session, const uint8_t* teams,
                                                           uint32_t count);
/** For one of the lobby's open tracks. To leave people time for it, use KARTSTEP_ONLINE_READY_MANUALLY. */
KARTSTEP_API kartstep_status kartstep_session_vote(kartstep_session* session, uint32_t track);

/** For the host, in the lobby: the race starts, whoever is missing or not ready. */
KARTSTEP_API kartstep_status kartstep_session_start_race(kartstep_session* session);
/** For the host, in a race: it ends as KARTSTEP_END_STOPPED, a cup scores it as it stands, and the room goes
 * on. */
KARTSTEP_API kartstep_status kartstep_session_end_race(kartstep_session* session);

typedef struct kartstep_cup {
    uint32_t size;
    uint32_t races_run;
    uint32_t races;      /**< 0 for no end. */
    uint32_t kart_count; /**< Both are 0 until a race has been scored. */
    uint32_t team_count;
} kartstep_cup;

/** As of the latest race to end, or KARTSTEP_NONE if the room runs no cup. */
KARTSTEP_API kartstep_status kartstep_session_get_cup(const kartstep_session* session, kartstep_cup* cup);

/** A kart's or a team's line in a cup's standings. */
typedef struct kartstep_cup_standing {
    uint32_t size;
    int32_t kart;     /**< In the latest race to be scored; -1 for a team. */
    const char* name; /**< These two are as in `kartstep_kart`, and "" for a team. */
    const char* player_id;
    uint32_t member; /**< Its `kartstep_member.id`; 0 for a bot or a team. */
    uint32_t team;   /**< From 1, or 0. */
    uint32_t points;
    uint32_t points_gained; /**< In that race. */
    uint32_t local;         /**< 1 for a kart of this session's. */
} kartstep_cup_standing;

/** From 0 for the leader. */
KARTSTEP_API kartstep_status kartstep_session_get_cup_kart(const kartstep_session* session, uint32_t index,
                                                           kartstep_cup_standing* standing);
KARTSTEP_API kartstep_status kartstep_session_get_cup_team(const kartstep_session* session, uint32_t index,
                                                           kartstep_cup_standing* standing);

/** To the game's own code on the server, reliably and in order. It is KARTSTEP_ERROR_STATE while there is no
 * connection, or too many are undelivered. */
KARTSTEP_API kartstep_status kartstep_session_send_message(kartstep_session* session, const void* bytes,
                                                           uint32_t byte_count);

/** Tells the server at once, and closes. In a lobby the seats are freed; in a race, bots take them over.
 * A cup keeps them until a newcomer needs them.
 * A transport of the caller's has one more round of datagrams to take. */
KARTSTEP_API kartstep_status kartstep_session_leave(kartstep_session* session);

/** Times are in seconds, and counts are over the whole connection. */
typedef struct kartstep_network {
    uint32_t size;
    float round_trip; /**< Smoothed. */
    float round_trip_deviation;
    float loss_down; /**< The recent share of the server's datagrams that never came, from 0 to 1. */
    float loss_up;
    float input_margin; /**< How long before it was due the latest input arrived; negative if it was late. */
    float input_margin_target;
    uint32_t stride;         /**< Ticks between datagrams; over 1 while the server is busy. */
    uint32_t rollback_depth; /**< Ticks that the server's latest news made it run again. */
    uint32_t deepest_rollback;
    uint32_t desyncs;
    uint32_t snapshots;
    uint64_t rollbacks;
    uint64_t inputs_due;
    uint64_t inputs_late; /**< Those for which the server had to stand in. */
    uint64_t datagrams_rejected;
} kartstep_network;

KARTSTEP_API kartstep_status kartstep_session_get_network(const kartstep_session* session,
                                                          kartstep_network* network);

/** Makes the network worse, to feel how a game copes; zeros undo it. Each direction gets `delay` seconds, off
 * by up to `jitter` either way (each 0 to 5), and loses the share `loss` (0 to 1) of its datagrams. */
KARTSTEP_API kartstep_status kartstep_session_impair(kartstep_session* session, float delay, float jitter,
                                                     float loss);

/** With KARTSTEP_ONLINE_OWN_TRANSPORT: put what came from the server before each update, and afterwards take
 * and send until KARTSTEP_NONE. Datagrams are encrypted, and may be lost, repeated or reordered. */
KARTSTEP_API kartstep_status kartstep_session_put_datagram(kartstep_session* session, const void* bytes,
                                                           uint32_t byte_count);
/** `capacity` is at least KARTSTEP_DATAGRAM_BYTES_MAX. */
KARTSTEP_API kartstep_status kartstep_session_take_datagram(kartstep_session* session, void* buffer,
                                                            uint32_t capacity, uint32_t* byte_count);

/* ---- Replays ---- */

/** An offline race so far, as a .ksr file; one that is not over is recorded as stopped, and can go on. A
 * track that is not built in is embedded. The bytes last until this function or the next is called on the
 * session again, or it is freed. */
KARTSTEP_API kartstep_status kartstep_session_encode_replay(kartstep_session* session, const void** bytes,
                                                            uint32_t* byte_count);
/** The same, to a file. A failure leaves whatever was there. */
KARTSTEP_API kartstep_status kartstep_session_save_replay(kartstep_session* session, const char* path);

enum {
    KARTSTEP_VERDICT_CORRUPT = 0,       /**< It is damaged, or no replay. */
    KARTSTEP_VERDICT_REPRODUCED = 1,    /**< Its inputs give the result that it claims, finished or not. */
    KARTSTEP_VERDICT_WITNESSED = 2,     /**< Reproduced, and signed by a trusted server. */
    KARTSTEP_VERDICT_MISMATCH = 3,      /**< It is whole, and they do not. */
    KARTSTEP_VERDICT_INCOMPLETE = 4,    /**< It stops before its result; what there is of it holds. */
    KARTSTEP_VERDICT_UNSUPPORTED = 5,   /**< It needs a later library. */
    KARTSTEP_VERDICT_TRACK_MISSING = 6, /**< Its track was not found. */
    KARTSTEP_VERDICT_WRONG_RULES = 7,   /**< Its rules hash is not an expected one. */
    KARTSTEP_VERDICT_OVER_BUDGET = 8,   /**< Building its track, or racing it, takes too much work. */
    KARTSTEP_VERDICT_UNTRUSTED = 9      /**< No trusted server signed it, so its track was not built. */
};

/** Its text lasts until the thread next verifies a replay. */
typedef struct kartstep_verification {
    uint32_t size;
    int32_t verdict;
    uint64_t final_hash;    /**< Of the state that the inputs gave, if it is reproduced or incomplete. */
    const char* reason;     /**< The verdict and its cause, in words. */
    const char* rules_hash; /**< Equal for races whose times can be compared; "" if it cannot be read. */
    const char* signer;     /**< The key of the server that signed it, trusted or not, or "". */
    uint32_t kart_count;    /**< For `kartstep_get_verified_kart`; 0 unless its inputs were raced and held. */
} kartstep_verification;

/** Races a replay's inputs again. It is safe on any bytes, and a bad replay is a verdict, not an error.
 * `trusted_keys` are trusted as well as the source's, and may be NULL if there are none. */
KARTSTEP_API kartstep_status kartstep_verify_replay(const kartstep_replay_source* source,
                                                    const char* const* trusted_keys, uint32_t key_count,
                                                    kartstep_verification* verification);

/** What it points to lasts until the thread next verifies a replay. */
typedef struct kartstep_verified_kart {
    uint32_t size;
    uint32_t rankable; /**< 1 if there is no objection, else 0. */
    int64_t time_us;   /**< Microseconds; 0 if it did not finish. */
    int64_t
        time_lost_us; /**< How much longer that really took on the server; -1 if the replay does not say. */
    const char* player_id; /**< The exact bytes of the id, then a zero. Escape them before you show them. */
    const char* name;
    const char* vehicle;
    const char* fingerprint;       /**< Of the path that it drove: equal for a run and its copy. */
    const char* const* objections; /**< Such as "other-karts". Expect more than the manual lists. */
    uint32_t objection_count;
    uint32_t vehicle_changed; /**< 1 if it differs from the built-in vehicle of its name, else 0. */
    uint32_t player_id_size;  /**< Bytes, without the final zero. The id may hold zeros too. */
    uint32_t lap_count;
    const int64_t* lap_times_us;
    const int64_t* splits_us; /**< From the start signal to each checkpoint, lap after lap. */
    uint32_t split_count;
} kartstep_verified_kart;

/** A kart, by its index, of the replay that this thread verified last. */
KARTSTEP_API kartstep_status kartstep_get_verified_kart(uint32_t index, kartstep_verified_kart* kart);

#ifdef __cplusplus
}
#endif

/* NOLINTEND */

#endif
