// Sparse lines, lines without widths, and circuits from maps.

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <complex>
#include <iomanip>
#include <numbers>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "codec/text.hpp"
#include "import/circuit_file.hpp"
#include "import/geojson_file.hpp"
#include "import/gpx_file.hpp"
#include "import/track_source.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::survey_test {
namespace {

using test::refuses;

/// Metres east and north.
using Spot = std::complex<double>;
using Outline = std::vector<Spot>;

double real_of(Fixed value) {
    return std::ldexp(static_cast<double>(value.raw()), -Fixed::fraction_bits);
}

Outline outline_of(const TrackData& data) {
    Outline outline;
    for (const DrivelineNode& node : data.loop) {
        outline.emplace_back(real_of(node.centre.position().x), -real_of(node.centre.position().z));
    }
    return outline;
}

Outline outline_of(const CsvTable& table, double scale = 1) {
    Outline outline;
    for (const CsvRow& row : table.rows()) {
        if (table.find_number(row, 0)) {
            outline.emplace_back(std::stod(row.cells[0]) * scale, std::stod(row.cells[1]) * scale);
        }
    }
    return outline;
}

double sum_over_sides(const Outline& outline, auto&& measure) {
    double sum = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        sum += measure(outline[i], outline[(i + 1) % outline.size()]);
    }
    return sum;
}

double perimeter(const Outline& outline) {
    return sum_over_sides(outline, [](Spot a, Spot b) { return std::abs(b - a); });
}

/// Negative for a clockwise outline.
double area(const Outline& outline) {
    return sum_over_sides(outline, [](Spot a, Spot b) { return (std::conj(a) * b).imag() / 2; });
}

double distance_to_side(Spot spot, Spot a, Spot b) {
    // Plain numbers, because unoptimised complex ones would take most of the suite's time.
    const double x = spot.real() - a.real();
    const double y = spot.imag() - a.imag();
    const double run_x = b.real() - a.real();
    const double run_y = b.imag() - a.imag();
    const double share = std::clamp((x * run_x + y * run_y) / (run_x * run_x + run_y * run_y), 0.0, 1.0);
    return std::hypot(x - run_x * share, y - run_y * share);
}

double farthest_from(const Outline& polygon, const TrackData& data) {
    double farthest = 0;
    for (const Spot spot : outline_of(data)) {
        double nearest = distance_to_side(spot, polygon.back(), polygon.front());
        for (std::size_t i = 1; i < polygon.size(); ++i) {
            nearest = std::min(nearest, distance_to_side(spot, polygon[i - 1], polygon[i]));
        }
        farthest = std::max(farthest, nearest);
    }
    return farthest;
}

std::pair<double, double> height_range(const TrackData& data) {
    const auto [low, high] =
        std::ranges::minmax(data.loop, {}, [](const DrivelineNode& node) { return node.centre.y; });
    return {real_of(low.centre.position().y), real_of(high.centre.position().y)};
}

/// Leaves out each point that the polygon can do without, to within `tolerance` metres.
Outline thinned(const Outline& outline, double tolerance) {
    Outline kept{outline.front()};
    std::size_t from = 0;
    for (std::size_t to = 2; to <= outline.size(); ++to) {
        for (std::size_t i = from + 1; i < to; ++i) {
            if (distance_to_side(outline[i], outline[from], outline[to % outline.size()]) > tolerance) {
                from = to - 1;
                kept.push_back(outline[from]);
                break;
            }
        }
    }
    return kept;
}

/// Clockwise: two straights of 300 m, and half circles of 30 m radius. It has a point about every 5 m.
Outline stadium() {
    Outline outline;
    for (const double side : {1.0, -1.0}) {
        for (int x = -150; x < 150; x += 5) {
            outline.push_back(Spot(x, 30) * side);
        }
        for (int step = 0; step < 18; ++step) {
            outline.push_back((150.0 + std::polar(30.0, std::numbers::pi * (9 - step) / 18)) * side);
        }
    }
    return outline;
}

/// Where on Earth an outline is put.
struct Site {
    double latitude = 52;
    double longitude = -1;

    /// By the usual series for the length of a degree, which the importer does not use.
    [[nodiscard]] std::pair<std::string, std::string> degrees(Spot spot) const {
        const auto cosine = [](double angle) { return std::cos(angle * std::numbers::pi / 180); };
        const auto text = [](double value) {
            std::ostringstream stream;
            stream << std::fixed << std::setprecision(8) << value;
            return stream.str();
        };
        const double north = latitude + spot.imag() / (111132.92 - 559.82 * cosine(2 * latitude) +
                                                       1.175 * cosine(4 * latitude));
        const double east = longitude + spot.real() / (111412.84 * cosine(north) - 93.5 * cosine(3 * north));
        return {text(north), text(std::remainder(east, 360))};
    }
};

/// Each point as `pattern`, with LAT and LON filled in, and the first again at the end.
std::string written(Outline outline, const std::string& pattern, const std::string& between = "",
                    Site site = {}) {
    outline.push_back(outline.front());
    std::string text;
    for (const Spot spot : outline) {
        const auto [latitude, longitude] = site.degrees(spot);
        std::string point = pattern;
        point.replace(point.find("LAT"), 3, latitude);
        point.replace(point.find("LON"), 3, longitude);
        text += text.empty() ? "" : between;
        text += point;
    }
    return text;
}

std::string line_string(const Outline& outline, Site site = {}) {
    return R"({"type":"LineString","coordinates":[)" + written(outline, "[LON,LAT]", ",", site) + "]}";
}

/// Three laps on level ground at 100 m, and a way there and a stop if `outing`. Every `stride`th point is
/// logged, up to 2.5 m off each way and 5 m in height.
std::string noisy_log(const Outline& lap, bool outing = false, std::size_t stride = 1) {
    Outline path;
    for (int metres = outing ? 900 : 0; metres > 0; metres -= 10) {
        path.push_back(lap.front() + Spot(-metres, metres));
    }
    for (std::size_t i = 0; i < 3 * lap.size(); i += stride) {
        path.insert(path.end(), outing && i % lap.size() == 24 ? 200 : 1, lap[i % lap.size()]);
    }
    std::mt19937 random{16};  // NOLINT(bugprone-random-generator-seed): the same log each time.
    const auto noise = [&] { return static_cast<double>(random() % 5001) / 1000 - 2.5; };
    std::string text = "<gpx><trk><trkseg>";
    for (std::size_t i = 0; i < path.size(); ++i) {
        const auto [latitude, longitude] = Site{}.degrees(path[i] + Spot{noise(), noise()});
        text.append("<trkpt lat='").append(latitude).append("' lon='").append(longitude).append("'><ele>");
        text.append(std::to_string(100 + 2 * noise())).append("</ele></trkpt>\n");
        text += i % 100 == 99 ? "</trkseg><trkseg>" : "";
    }
    return text + "</trkseg></trk></gpx>";
}

bool mentions(const std::vector<std::string>& warnings, std::string_view words) {
    return std::ranges::any_of(
        warnings, [&](const std::string& warning) { return warning.find(words) != std::string::npos; });
}

void check_lap_is_driven(const LoadedTrack& loaded) {
    Setup setup = test::setup_for(1, 1);
    setup.time_limit_ticks = default_time_limit_ticks(loaded.track->driveline().lap_length(), 1);
    test::Simulation race{test::must(Race::create(setup, loaded.track))};
    test::drive_to_end(race, RacingLine{*loaded.track});
    BOOST_TEST(race.state.tick < setup.time_limit_ticks);
    BOOST_TEST(race.count(EventKind::respawn) == 0);
}

void check_comes_back(const ImportedTrack& imported, const Outline& outline) {
    const Outline baked = outline_of(imported.data);
    BOOST_TEST_MESSAGE("length over the source's: " << perimeter(baked) / perimeter(outline));
    BOOST_TEST(std::abs(perimeter(baked) / perimeter(outline) - 1) < 0.01);
    BOOST_TEST(std::abs(area(baked) / area(outline) - 1) < 0.03);
    BOOST_TEST(!mentions(imported.warnings, "bridge"));
    check_lap_is_driven(test::must(load_track(imported.data)));
}

void check_stays_near(const Outline& polygon) {
    std::string rows;
    for (const Spot spot : polygon) {
        rows += std::to_string(spot.real()) + ',' + std::to_string(spot.imag()) + ",5,5\n";
    }
    const ImportedTrack imported = bake_circuit(CsvTable{rows, "c.csv"});
    BOOST_TEST_MESSAGE("metres from the polygon: " << farthest_from(polygon, imported.data));
    BOOST_TEST(farthest_from(polygon, imported.data) <= 5);
    BOOST_TEST(!mentions(imported.warnings, "bridge"));
}

void check_survives_maps(const Outline& outline) {
    check_comes_back(bake_geojson(line_string(outline), "c.geojson"), outline);
    check_comes_back(bake_gpx(noisy_log(outline), "c.gpx"), outline);
    check_stays_near(thinned(outline, 0.5));
    check_stays_near(thinned(outline, 3));
}

std::string fault(const std::string& name) {
    return test::source_path("tests/data/faults/circuits/" + name).string();
}

BOOST_AUTO_TEST_SUITE(surveyed_lines)

BOOST_AUTO_TEST_CASE(straights_given_by_their_ends_stay_straight) {
    for (const std::string name : {"sparse.csv", "dense.csv"}) {
        BOOST_TEST_INFO_SCOPE(name);
        const LoadedTrack loaded = open_track(fault(name));
        BOOST_TEST(height_range(loaded.track->data()).second == 0);
        BOOST_TEST(farthest_from(outline_of(CsvTable::read(fault(name))), loaded.track->data()) <= 6);
        check_lap_is_driven(loaded);
    }
    // As in release 1: a line that keeps to its polygon gains no points.
    BOOST_TEST(to_hex(open_track(fault("dense.csv")).hash).starts_with("f94d230e"));
    check_stays_near({{0, 0}, {900, 0}, {900, 50}, {0, 50}});
    check_stays_near({{0, 0}, {500, 0}, {0, 200}});
}

BOOST_AUTO_TEST_CASE(a_line_without_widths_gets_one) {
    std::vector<std::string> warnings;
    const LoadedTrack loaded = open_track(fault("line.csv"), {}, &warnings);
    const DrivelineNode& node = loaded.track->data().loop.front();
    BOOST_TEST((node.left == 7_fx && node.right == 7_fx && mentions(warnings, "14 m wide")));
    check_lap_is_driven(loaded);

    warnings.clear();
    const LoadedTrack narrow =
        open_track(fault("line.csv"), {.scale = {2, 0}, .width = Decimal{9, 0}}, &warnings);
    BOOST_TEST((narrow.track->data().loop.front().left == 4.5_fx && warnings.empty()));
    BOOST_TEST(
        (bake_circuit(CsvTable{"0,0\n50,0\n25,40\n", "c"}).data ==
         bake_circuit(CsvTable{"Circuit East, North loop\ny,x,speed\n0,0,1\n0,50,1\n40,25,1\n", "c"}).data));
}

BOOST_AUTO_TEST_CASE(a_slip_in_the_first_of_two_columns_is_not_taken_for_a_title) {
    for (const std::string top : {"", "x,y\n", "# x,y\n"}) {
        BOOST_TEST(refuses([&] { return bake_circuit(CsvTable{top + "NaN,0\n50,0\n25,40\n0,40\n", "c"}); },
                           "x must be a number"));
    }
}

BOOST_AUTO_TEST_CASE(width_is_refused_where_it_would_do_nothing) {
    for (const std::string& source : {fault("dense.csv"), std::string{"meadow"}, fault(""),
                                      test::source_path("examples/tracks/quarry.toml").string(),
                                      test::source_path("examples/tracks/orchard.gltf").string()}) {
        BOOST_TEST(
            refuses([&] { return open_track(source, {.width = Decimal{9, 0}}); }, "`width` does not apply"));
    }
}

BOOST_AUTO_TEST_CASE(an_exact_name_wins) {
    check_lap_is_driven(open_track(fault("two-x.csv")));
}

BOOST_AUTO_TEST_CASE(spaces_may_part_the_columns) {
    BOOST_TEST((open_track(fault("spaces.txt")).hash == open_track(fault("two-x.csv")).hash));
}

BOOST_AUTO_TEST_CASE(degrees_and_cones_are_named) {
    BOOST_TEST(
        refuses([] { return bake_circuit(CsvTable{"time,lat,lon,x,y,z\n0,52,13,0.1,0.2,9.8\n", "c"}); },
                "c:1: both x and y, and latitude and longitude, could be the line"));
    BOOST_TEST(refuses([] { return open_track(fault("degrees.csv")); },
                       "look like degrees; name the columns lon and lat"));
    BOOST_TEST(
        refuses([] { return open_track(fault("cones.csv")); }, "a list of cones is not a centre line"));
}

BOOST_AUTO_TEST_CASE(every_map_format_gives_one_track) {
    const Outline outline = thinned(stadium(), 0.5);
    const std::string ring = '[' + written(outline, "[LON,LAT,12.5]", ",") + ']';
    const std::string line = R"({"type":"LineString","coordinates":)" + ring + '}';
    const TrackData clean = bake_geojson(line, "c").data;
    BOOST_TEST((height_range(clean) == std::pair{12.5, 12.5}));
    for (const std::string& text : {
             R"({"type":"Polygon","coordinates":[)" + ring + "]}",
             R"({"type":"MultiPolygon","coordinates":[[)" + ring + "]]}",
             R"({"type":"FeatureCollection","features":[{"type":"Feature","geometry":null},)"
             R"({"type":"Point","coordinates":[1,2]},{"type":"Feature","properties":null,"geometry":)" +
                 line + "}]}",
         }) {
        BOOST_TEST((bake_geojson(text, "c").data == clean), text);
    }
    for (const std::string& text : {
             "<gpx><rte>" + written(outline, "<rtept lat='LAT' lon='LON'><ele>12.5</ele></rtept>") +
                 "</rte></gpx>",
             "<g:gpx><g:trk><g:trkseg><g:trkpt lat='0' lon='0'/>" +
                 written(outline, "<g:trkpt lon=' LON' lat='LAT'><g:ele>\n12.5</g:ele></g:trkpt>") +
                 "</g:trkseg></g:trk></g:gpx>",
         }) {
        BOOST_TEST((bake_gpx(text, "c").data == clean), text);
    }
    for (const std::string& text : {
             "lon,lat,ele\n" + written(outline, "LON,LAT,12.5\n"),
             "time,lon,lat,ele\n" + written(outline, "1,LON,LAT,12.5\n2,,,\n"),
             "lon,lat,ele,speed_left,speed_right\n" + written(outline, "LON,LAT,12.5,9,9\n"),
             "Latitude (deg);Longitude (deg);Altitude (m);accel_x;accel_y;accel_z;lat_g\n" +
                 written(outline, "LAT;LON;12.5;1;2;3;4\n"),
         }) {
        BOOST_TEST((bake_circuit(CsvTable{text, "c"}).data == clean), text);
    }
}

BOOST_AUTO_TEST_CASE(a_first_height_of_zero_digs_no_pit) {
    const std::string level = "lon,lat,ele\n" + written(stadium(), "LON,LAT,112\n");
    std::string late = level;
    late.replace(late.find(",112\n"), 4, ",0");
    BOOST_TEST((bake_circuit(CsvTable{late, "c"}).data == bake_circuit(CsvTable{level, "c"}).data));
}

BOOST_AUTO_TEST_CASE(a_circuit_keeps_its_shape_anywhere_on_earth) {
    for (const Site site : {Site{0, 0}, Site{-17, 180}, Site{78, 15}, Site{-38, -70}}) {
        // The stadium is drawn about its middle, so this also shows that north is up.
        BOOST_TEST(farthest_from(thinned(stadium(), 0.01),
                                 bake_geojson(line_string(stadium(), site), "c").data) < 0.2);
    }
}

BOOST_AUTO_TEST_CASE(a_map_has_one_hash_on_every_platform) {
    const auto hash_of = [](const std::string& name) {
        return to_hex(open_track(test::source_path("tests/fuzz/seeds/track_text/" + name).string()).hash);
    };
    BOOST_TEST(hash_of("ring.geojson").starts_with("c7a2484609bc7e64"));
    BOOST_TEST(hash_of("laps.gpx").starts_with("e86f81e1b5fce434"));
}

BOOST_AUTO_TEST_CASE(a_log_gives_one_smooth_lap) {
    for (const std::size_t stride : {1U, 4U}) {
        BOOST_TEST_INFO_SCOPE(stride);
        const ImportedTrack imported = bake_gpx(noisy_log(stadium(), true, stride), "c.gpx");
        check_comes_back(imported, stadium());
        BOOST_TEST(mentions(imported.warnings, "one lap of"));
        const auto [low, high] = height_range(imported.data);
        BOOST_TEST((low > 98 && high < 102));
    }
}

BOOST_AUTO_TEST_CASE(a_hairpin_in_a_sparse_log_is_no_slip) {
    // Straights 16 m apart, with a point every 18 m, so that each end turns back at one point.
    Outline lap;
    for (const double side : {1.0, -1.0}) {
        for (int x = -90; x <= 90; x += 18) {
            lap.push_back(Spot(x, 8) * side);
        }
        lap.push_back(Spot(104, 0) * side);
    }
    std::ranges::rotate(lap, lap.begin() + 5);
    const std::string log = "<gpx><trk><trkseg>" +
                            written(lap, "<trkpt lat='LAT' lon='LON'><time>1</time></trkpt>") +
                            "</trkseg></trk></gpx>";
    const TrackData baked = bake_gpx(log, "c", {.width = Decimal{6, 0}}).data;
    BOOST_TEST(perimeter(outline_of(baked)) > perimeter(lap) * 0.97);
}

BOOST_AUTO_TEST_CASE(a_line_that_never_closes_is_a_sprint_whether_drawn_or_logged) {
    // Half a circle of 100 m, which is 314 m long.
    std::string drawn = "lat,lon\n";
    std::ostringstream log;
    for (int degrees = 0; degrees <= 180; degrees += 6) {
        const auto [latitude, longitude] =
            Site{}.degrees(std::polar(100.0, degrees * std::numbers::pi / 180));
        drawn.append(latitude).append(",").append(longitude).append("\n");
        log << "<trkpt lat='" << latitude << "' lon='" << longitude << "'><time>1</time></trkpt>";
    }
    for (const ImportedTrack& imported :
         {bake_circuit(CsvTable{drawn, "c"}, {}),
          bake_gpx("<gpx><trk><trkseg>" + log.str() + "</trkseg></trk></gpx>", "c")}) {
        BOOST_TEST((imported.data.layout == Layout::sprint));
        BOOST_TEST(imported.warnings.at(0).find("200 m from its start, so it is a sprint") !=
                   std::string::npos);
        BOOST_TEST(std::abs(real_of(Driveline{imported.data}.lap_length()) - 314) < 2);
    }
}

BOOST_AUTO_TEST_CASE(doubts_about_a_map_are_named) {
    const std::string ring = line_string(stadium());
    const std::string two = R"({"type":"GeometryCollection","geometries":[)" + ring + ',' + ring + "]}";
    for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, std::string>>{
             {two, "c: has 2 lines"},
             {R"({"type":"Point","coordinates":[1,2]})", "c: has no line"},
             {R"({"type":"LineString","coordinates":[[35,139],[35,140]]})",
              "c: point 1: latitude 139 is beyond"},
             {R"({"type":"LineString","coordinates":[[5e5,5e6],[5e5,6e6]]})", "are not degrees"},
             {R"({"type":"LineString","coordinates":[[1,2],["1",2]]})", "point 2 of a line"},
             {R"({"type":"LineString","coordinates":[[9,45],[9,45.001],[19,45.002]]})",
              "point 3: this is more than 300 km"},
             {ring.substr(0, 100), "is not valid JSON"},
         }) {
        BOOST_TEST(refuses([content = text] { return bake_geojson(content, "c"); }, expected));
    }
    for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, std::string>>{
             {"<gpx><wpt lat='1' lon='2'/></gpx>", "a track or a route"},
             {"<gpx><rte>\n<rtept lat='1,5' lon='2'/></rte></gpx>", "c:2: lat must be a number"},
             {"<kml/>", "this is not GPX"},
             {"<gpx><trk>", "bad XML"},
         }) {
        BOOST_TEST(refuses([content = text] { return bake_gpx(content, "c"); }, expected));
    }
}

BOOST_AUTO_TEST_CASE(a_drawn_circuit_survives_maps_logs_and_thinning) {
    check_survives_maps(stadium());
}

BOOST_AUTO_TEST_CASE(real_circuits_survive_maps_logs_and_thinning,
                     *test::needs(test::sample_path("circuits"))) {
    for (const std::string name : {"Austin", "BrandsHatch", "IMS", "Monza", "Norisring", "Silverstone",
                                   "Montreal_centerline", "Oschersleben_centerline"}) {
        BOOST_TEST_INFO_SCOPE(name);
        check_survives_maps(outline_of(CsvTable::read(test::sample_path("circuits/" + name + ".csv")),
                                       name.ends_with("centerline") ? 10 : 1));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace kartstep::survey_test
