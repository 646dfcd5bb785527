#include "client/c/boundary.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "net/datagram.hpp"
#include "net/messages.hpp"
#include "race/classic_rules.hpp"
#include "race/events.hpp"
#include "race/row.hpp"

using namespace kartstep;
using namespace kartstep::capi;

// The header's constants are frozen, and these pass through unconverted.
static_assert(KARTSTEP_TICKS_PER_SECOND == ticks_per_second && KARTSTEP_KARTS_MAX == karts_max &&
              KARTSTEP_SEATS_MAX == seats_max && KARTSTEP_DATAGRAM_BYTES_MAX == datagram_bytes_max &&
              KARTSTEP_MESSAGE_BYTES_MAX == game_message_bytes_max);
static_assert(KARTSTEP_KART_RADIUS == to_double(kart_radius) &&
              KARTSTEP_RIDE_HEIGHT == to_double(ride_height) &&
              KARTSTEP_OIL_RADIUS == to_double(slick_radius));
static_assert(KARTSTEP_BUTTON_ACCELERATE == button::a && KARTSTEP_BUTTON_BRAKE == button::b &&
              KARTSTEP_BUTTON_DRIFT == button::r && KARTSTEP_BUTTON_ITEM == button::item &&
              KARTSTEP_BUTTON_RECOVER == button::recover);
static_assert(Models::names[KARTSTEP_MODEL_DKR] == "dkr" && Models::names[KARTSTEP_MODEL_POD] == "pod" &&
              Models::names[KARTSTEP_MODEL_GRIP] == "grip" &&
              Models::names[KARTSTEP_MODEL_MOMENTUM] == "momentum" &&
              Models::names[KARTSTEP_MODEL_DKR_EXACT] == "dkr-exact" &&
              Models::names[KARTSTEP_MODEL_DKR_PLANE] == "dkr-plane" &&
              Models::names[KARTSTEP_MODEL_KART] == "kart");
static_assert(Models::names.size() == KARTSTEP_MODEL_KART + 1, "each model needs a constant");
static_assert(surface_names[KARTSTEP_SURFACE_ROAD] == "road" &&
              surface_names[KARTSTEP_SURFACE_GRASS] == "grass" &&
              surface_names[KARTSTEP_SURFACE_SAND] == "sand" && surface_names[KARTSTEP_SURFACE_ICE] == "ice");
static_assert(race_end_names[KARTSTEP_END_ALL_FINISHED] == "all_finished" &&
              race_end_names[KARTSTEP_END_TIME_LIMIT] == "time_limit" &&
              race_end_names[KARTSTEP_END_FINISH_WINDOW] == "finish_window" &&
              race_end_names.size() == KARTSTEP_END_DECIDED);
static_assert(event_names[KARTSTEP_EVENT_LAP] == "lap" && event_names[KARTSTEP_EVENT_FINISH] == "finish" &&
              event_names[KARTSTEP_EVENT_PICKUP] == "pickup" &&
              event_names[KARTSTEP_EVENT_ITEM_USED] == "item_used" &&
              event_names[KARTSTEP_EVENT_WALL_TOUCH] == "wall_touch" &&
              event_names[KARTSTEP_EVENT_CRASH] == "crash" &&
              event_names[KARTSTEP_EVENT_KART_TOUCH] == "kart_touch" &&
              event_names[KARTSTEP_EVENT_SPIN_OUT] == "spin_out" &&
              event_names[KARTSTEP_EVENT_RESPAWN] == "respawn" &&
              event_names[KARTSTEP_EVENT_COMMAND] == "command");
static_assert(command_names[KARTSTEP_COMMAND_BOOST] == "boost" &&
              command_names[KARTSTEP_COMMAND_SPIN] == "spin" &&
              command_names[KARTSTEP_COMMAND_IMPULSE] == "impulse" &&
              command_names[KARTSTEP_COMMAND_BANANAS] == "bananas" &&
              command_names[KARTSTEP_COMMAND_SLOW] == "slow" &&
              command_names[KARTSTEP_COMMAND_STUN] == "stun" &&
              command_names[KARTSTEP_COMMAND_SHIELD] == "shield" &&
              command_names[KARTSTEP_COMMAND_PLACE] == "place");
static_assert(event_names[KARTSTEP_EVENT_ITEM_READY] == "item_ready" &&
              event_names[KARTSTEP_EVENT_HIT] == "hit" && event_names[KARTSTEP_EVENT_BLOCKED] == "blocked" &&
              event_names[KARTSTEP_EVENT_BLAST] == "blast" && event_names[KARTSTEP_EVENT_SCORE] == "score" &&
              event_names[KARTSTEP_EVENT_ELIMINATED] == "eliminated" &&
              event_names[KARTSTEP_EVENT_GAME] == "game" && event_names.size() == KARTSTEP_EVENT_GAME + 1);
static_assert(command_names[KARTSTEP_COMMAND_REVEAL] == "reveal" &&
              command_names.size() == KARTSTEP_COMMAND_REVEAL + 1);
static_assert(look_names[KARTSTEP_LOOK_BOX] == "box" && look_names[KARTSTEP_LOOK_BALLOON] == "balloon" &&
              look_names[KARTSTEP_LOOK_BANANA] == "banana" && look_names[KARTSTEP_LOOK_BOOST] == "boost" &&
              look_names[KARTSTEP_LOOK_SLICK] == "slick" && look_names[KARTSTEP_LOOK_MISSILE] == "missile" &&
              look_names[KARTSTEP_LOOK_DISC] == "disc" && look_names[KARTSTEP_LOOK_BOMB] == "bomb" &&
              look_names[KARTSTEP_LOOK_MINE] == "mine" && look_names[KARTSTEP_LOOK_BUBBLE] == "bubble" &&
              look_names[KARTSTEP_LOOK_SHIELD] == "shield" && look_names[KARTSTEP_LOOK_MAGNET] == "magnet" &&
              look_names[KARTSTEP_LOOK_BOLT] == "bolt" && look_names[KARTSTEP_LOOK_BALL] == "ball" &&
              look_names[KARTSTEP_LOOK_PILLAR] == "pillar" && look_names[KARTSTEP_LOOK_RING] == "ring" &&
              look_names.size() == KARTSTEP_LOOK_RING + 1);
static_assert(role_names[KARTSTEP_ROLE_ITEM_BOX] == "item_box" &&
              role_names[KARTSTEP_ROLE_COLLECTIBLE] == "collectible" &&
              role_names[KARTSTEP_ROLE_DANGER] == "danger" && role_names[KARTSTEP_ROLE_PROP] == "prop" &&
              role_names.size() == KARTSTEP_ROLE_PROP + 1);
static_assert(use_names[KARTSTEP_USE_NONE] == "none" && use_names[KARTSTEP_USE_BOOST] == "boost" &&
              use_names[KARTSTEP_USE_SHOT] == "shot" && use_names[KARTSTEP_USE_SEEKER] == "seeker" &&
              use_names[KARTSTEP_USE_TRAP] == "trap" && use_names[KARTSTEP_USE_SHIELD] == "shield" &&
              use_names[KARTSTEP_USE_BURST] == "burst" && use_names[KARTSTEP_USE_ANYTIME] == "anytime" &&
              use_names.size() == KARTSTEP_USE_ANYTIME + 1);
static_assert(GameObject::count_max == 384);
static_assert(layout_names[KARTSTEP_LAYOUT_CIRCUIT] == "circuit" &&
              layout_names[KARTSTEP_LAYOUT_SPRINT] == "sprint" &&
              layout_names[KARTSTEP_LAYOUT_ARENA] == "arena");

uint32_t kartstep_api_version() {
    return KARTSTEP_API_VERSION;
}

const char* kartstep_version() {
    return KARTSTEP_RELEASE;
}

kartstep_status kartstep_builtin_vehicle(uint32_t index, kartstep_vehicle* vehicle) {
    return guarded([&] {
        static const std::vector<std::string> names = builtin_vehicle_names();
        return Output{vehicle, "vehicle"}.write_item(names, index, [](const std::string& name) {
            return kartstep_vehicle{
                .model = static_cast<int32_t>(builtin_vehicle(name).value().tuning.index()),
                .name = name.c_str()};
        });
    });
}

kartstep_status kartstep_builtin_track(uint32_t index, const char** name) {
    return guarded([&] {
        const char*& output = required(name, "name");
        static const std::vector<std::string> names = builtin_track_names();
        if (index >= names.size()) {
            return KARTSTEP_NONE;
        }
        output = names[index].c_str();
        return KARTSTEP_OK;
    });
}
