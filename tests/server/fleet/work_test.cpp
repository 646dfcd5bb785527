#include <boost/test/unit_test.hpp>
#include <csignal>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "server/fleet/job_worker.hpp"
#include "server/fleet/race_jobs.hpp"
#include "server/fleet/verify_jobs.hpp"
#include "tests/replay/recording.hpp"
#include "tests/server/fleet/work_rig.hpp"

using namespace kartstep;
using namespace kartstep::test;
using namespace std::chrono_literals;

namespace {

/// For tests that are too long under sanitizers.
using Unsanitized = boost::unit_test::enable_if<KARTSTEP_SANITIZED == 0>;

/// 128 of these races make a job.
Arguments brief_batch(int races) {
    return {"batch", "--json",  "--no-journal",       "--karts", "2", "--laps", "1", "--time-limit",
            "1",     "--races", std::to_string(races)};
}

std::size_t count_in(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

std::map<std::string, Bytes> files_in(const std::filesystem::path& folder) {
    std::map<std::string, Bytes> files;
    for (const std::filesystem::path& path : std::filesystem::directory_iterator{folder}) {
        files[path.filename()] = read_file(path, std::size_t{1} << 24);
    }
    return files;
}

/// A short race on a ring with so many stray vertices that it does not compress to 1 MiB.
Recording on_a_large_track() {
    TrackData data = ring_data();
    Random random{1};
    const auto coordinate = [&] { return static_cast<std::int32_t>(random.next() % (1U << 24)); };
    for (int vertex = 0; vertex < 150'000; ++vertex) {
        data.vertices.push_back({coordinate(), coordinate(), coordinate()});
    }
    const LoadedTrack track = must(load_track(data));
    Recording recording = short_race();
    Setup setup = recording.race.setup();
    setup.track_hash = track.hash;
    recording.race = must(Race::create(setup, track.track));
    return recording;
}

/// Submits one job to the queue "test", and returns its outcome or the error.
std::string outcome_of(Broker& broker, const std::string& content) {
    std::string result;
    try {
        Submitter submitter{broker, {.tell = [](const std::string&) {}}};
        submitter.submit({.queue = "test",
                          .about = "a test",
                          .content = {content.begin(), content.end()},
                          .deliver = [&](const Bytes& outcome) { result = text_of(outcome); }});
        submitter.finish();
    } catch (const InputError& error) {
        result = error.what();
    }
    return result;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(work, WorkRig)

BOOST_AUTO_TEST_CASE(a_thousand_races_outlive_a_worker_and_the_broker, *Unsanitized{}) {
    const Arguments command{"batch",   "--json", "--no-journal", "--races", "1000",
                            "--karts", "4",      "--laps",       "2"};
    shorten_wait(race_queue(physics_version_latest), 3s);
    const std::array workers{worker(), worker(), worker()};
    BOOST_REQUIRE(in_time([&] { return status().at("workers").size() == 3; }));
    const Process submitter{on_fleet(command)};
    BOOST_REQUIRE(in_time([&] { return messages_in("outcomes") >= 3; }));
    for (const auto& one : workers) {
        one->freeze();
    }
    BOOST_REQUIRE(messages_in("jobs") >= 3U);
    workers[0]->signal(SIGKILL);
    server.kill();
    workers[1]->signal(SIGCONT);
    workers[2]->signal(SIGCONT);
    BOOST_TEST(submitter.says("waiting for the broker"));
    server.start();
    BOOST_TEST(count_in(check_same_as_local(submitter, command), "\n") == 1001U);
    BOOST_TEST(in_time([&] { return messages_in("jobs") == 0; }));
}

BOOST_AUTO_TEST_CASE(a_batch_on_several_tracks_comes_back_in_order) {
    Arguments command = brief_batch(7);
    command.insert(command.end(), {"--track", "random:1", "--track", "meadow", "--sweep", "weight=1,2"});
    const auto one = worker();
    const Process submitter{on_fleet(command)};
    // For each value: seven races, and a summary of each track and of both.
    BOOST_TEST(count_in(check_same_as_local(submitter, command), "\n") == 2U * (7 + 3));
}

BOOST_AUTO_TEST_CASE(a_thousand_replays_get_the_verdicts_that_they_get_locally, *Unsanitized{}) {
    Recording large = on_a_large_track();
    large.witness = honest_key();
    const Bytes large_file = large.file(TrackStorage::embedded);
    BOOST_REQUIRE(large_file.size() > 1U << 20);
    Recording copied = served_race();
    copied.occasion.info.players[0].name = "Copy\ncat\xff";
    Recording forged = served_race();
    ++forged.states[59].karts[0].bananas;
    const Bytes sound = served_race().file();
    const Bytes brief = short_race().file();

    std::vector<Bytes> files{sound,
                             copied.file(),
                             forged.file(),
                             large_file,
                             large.file(),
                             {},
                             {sound.begin(), sound.end() - 200},
                             short_race().file(TrackStorage::embedded),
                             read_file(source_path("tests/data/ranking/heavy-cpu.ksr"), 1 << 20)};
    while (files.size() < 1000) {
        Bytes& file = files.emplace_back(brief);
        if (files.size() % 10 == 0) {
            file[files.size() % file.size()] ^= 1U;
        }
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
        write_file(folder / (std::to_string(1000 + i) + ".ksr"), files[i]);
    }
    write_file(folder / (to_hex(ring().hash) + ".kstrack"), encode_track(ring().track->data()));

    const std::array workers{worker(), worker()};
    const Arguments command{"verify",
                            folder.path(),
                            "--tracks",
                            folder.path(),
                            "--json",
                            "--trust",
                            to_text(honest_key().public_key())};
    const std::string out =
        check_same_as_local(Process{on_fleet(command + Arguments{"--ledger", folder / "ledger"})},
                            command + Arguments{"--ledger", folder / "local-ledger"}, 1);
    const auto verdicts = [&](const std::string& name) { return count_in(out, R"("verdict":")" + name); };
    BOOST_TEST(verdicts("witnessed") == 3U);
    BOOST_TEST(verdicts("untrusted") == 2U);
    BOOST_TEST(verdicts("mismatch") == 1U);
    BOOST_TEST(verdicts("track-missing") == 1U);
    BOOST_TEST(verdicts("corrupt") + verdicts("incomplete") + verdicts("unsupported") == 102U);
    BOOST_TEST(verdicts("reproduced") == 891U);
    BOOST_TEST(count_in(out, "resubmitted") == 1U);
    BOOST_TEST((read_file(folder / "ledger", 1 << 24) == read_file(folder / "local-ledger", 1 << 24)));

    // In full, with a track that travels in chunks; and under other rules.
    write_file(folder / "large.kstrack", encode_track(large.race.track().data()));
    const Arguments one{"verify", folder / "1004.ksr", "--tracks", folder.path()};
    check_same_as_local(Process{on_fleet(one)}, one);
    const Arguments strict = one + Arguments{"--expect-rules", std::string(64, '0')};
    BOOST_TEST(mentions(check_same_as_local(Process{on_fleet(strict)}, strict, 1), "wrong-rules"));
    const Arguments heavy{"verify", folder / "1008.ksr"};
    BOOST_TEST(mentions(check_same_as_local(Process{on_fleet(heavy)}, heavy, 1), "over-budget"));
}

BOOST_AUTO_TEST_CASE(a_sweep_on_a_users_files_saves_the_same_replays_and_journal) {
    const auto working = worker();
    const auto command = [&](const std::string& name, const char* races) {
        return Arguments{"batch",        "--csv",
                         "--races",      races,
                         "--karts",      "2",
                         "--laps",       "1",
                         "--time-limit", "2",
                         "--track",      source_path("examples/tracks/quarry.toml"),
                         "--vehicle",    source_path("shared/content/vehicles/dkr/heavy.toml"),
                         "--bot",        "novice",
                         "--bot",        "expert",
                         "--sweep",      "drag.road=0.004,0.008",
                         "--replays",    folder / name,
                         "--journal",    folder / name / "journal"};
    };
    // The second goes on from the journal, in the middle of a slice.
    for (const char* const races : {"2", "3"}) {
        check_same_as_local(Process{on_fleet(command("fleet", races))}, command("local", races));
    }
    BOOST_TEST(files_in(folder / "fleet").size() == 8U);
    BOOST_TEST((files_in(folder / "fleet") == files_in(folder / "local")));
}

BOOST_AUTO_TEST_CASE(a_submitter_that_starts_again_collects_what_is_done) {
    const Arguments command = brief_batch(130);
    for (int start = 0; start < 2; ++start) {
        const Process submitter{on_fleet(command)};
        BOOST_REQUIRE(submitter.says("waiting for a worker"));
        BOOST_TEST(status().at("queues").at(0).at("backlog") == 2);
    }
    const auto working = worker();
    BOOST_REQUIRE(in_time([&] { return messages_in("jobs") == 0; }));
    working->signal(SIGTERM);
    BOOST_TEST(working->status() == 0);
    BOOST_TEST(messages_in("outcomes") == 2U);
    check_same_as_local(Process{on_fleet(command)}, command);
}

BOOST_AUTO_TEST_CASE(what_expires_is_sent_again_and_a_full_queue_slows_the_submitter) {
    // Room for one of the two jobs.
    const Arguments command = brief_batch(256);
    const Process measured{on_fleet(brief_batch(128) + Arguments{"--nats-namespace", "measure"})};
    const auto other = connect_broker({.url = server.url(), .name_space = "measure"}, "test");
    const auto job_bytes = [&] { return other->stream_state("jobs").value_or(StreamState{}).bytes; };
    BOOST_REQUIRE(in_time([&] { return job_bytes() > 0; }));
    broker->ensure_streams({{.name = "jobs",
                             .subjects = "job.>",
                             .age_max = 1h,
                             .bytes_max = static_cast<std::int64_t>(job_bytes() * 3 / 2),
                             .work_queue = true}});

    const Process submitter{on_fleet(command)};
    BOOST_REQUIRE(submitter.says("waiting for room"));
    broker->purge("blobs", "blob.>");
    const auto working = worker();
    check_same_as_local(submitter, command);
    BOOST_TEST(working->says("job_dropped"));

    broker->purge("outcomes", "outcome.>");
    check_same_as_local(Process{on_fleet(command)}, command);
}

BOOST_AUTO_TEST_CASE(a_job_that_kills_its_workers_is_set_aside_until_it_is_retried) {
    shorten_wait(race_queue(physics_version_latest), 1s);
    // Two hours of racing, which take seconds.
    const Process submitter{
        on_fleet({"batch", "--no-journal", "--races", "1", "--karts", "16", "--laps", "99", "--track",
                  "glacier", "--set", "speed_limit=4", "--bot", "master"})};
    BOOST_REQUIRE(in_time([&] { return messages_in("jobs") == 1; }));
    BOOST_REQUIRE(
        in_time([&] { return store.consume(race_queue(physics_version_latest))->next(1s).has_value(); }));
    for (const char* const attempt : {"attempt=2", "attempt=3"}) {
        BOOST_REQUIRE(worker()->says(attempt));
    }
    const auto last = worker();
    BOOST_TEST(submitter.status() == 2);
    const nlohmann::json aside = status().at("set_aside").at(0);
    BOOST_TEST(aside.at("about") == "seeds 1 to 1 on glacier");
    BOOST_TEST(mentions(aside.at("reason").get<std::string>(), "worker died"));
    BOOST_TEST(mentions(submitter.err(), "kartstep fleet retry " + aside.at("job").get<std::string>()));
    BOOST_TEST(in_time([&] { return messages_in("jobs") == 0; }));

    BOOST_TEST(Process{on_fleet({"fleet", "retry", aside.at("job")})}.status() == 0);
    BOOST_TEST(messages_in("aside") == 0U);
    BOOST_TEST(Process{on_fleet({"fleet", "retry", aside.at("job")})}.status() == 2);
    BOOST_TEST(Process{on_fleet({"fleet", "retry", ">"})}.status() == 2);
}

BOOST_AUTO_TEST_CASE(a_job_is_tried_three_times_and_can_then_be_retried) {
    std::atomic<int> runs = 0;
    const auto fail_at_first = [&](const Bytes& content) {
        return ++runs <= 4 ? throw InputError{"no luck"} : content;
    };
    Log log{{.level = LogLevel::error}};
    const JobWorker working{*broker, {.queues = {{"test", fail_at_first}}}, log};
    for (int submission = 0; submission < 2; ++submission) {
        BOOST_TEST(mentions(outcome_of(*broker, "echo"), "(a test) is set aside: no luck"));
        BOOST_TEST(runs == 3);
    }
    BOOST_TEST(Process{on_fleet({"fleet", "retry", "all"})}.status() == 0);
    BOOST_TEST(outcome_of(*broker, "echo") == "echo");
    BOOST_TEST(runs == 5);
}

BOOST_AUTO_TEST_CASE(a_job_that_the_broker_keeps_after_its_acknowledgement_can_be_retried) {
    // This stream always does what a work queue does only when its broker is killed.
    broker->ensure_streams({{.name = "jobs", .subjects = "job.>", .age_max = 1h, .bytes_max = 1 << 20}});
    Log log;
    const JobWorker working{*broker, {.queues = {{"test", [](const Bytes& job) { return job; }}}}, log};
    BOOST_TEST(outcome_of(*broker, "echo") == "echo");
    BOOST_REQUIRE(in_time([&] { return messages_in("jobs") == 0; }));
    BOOST_TEST(store.forget(job_id("test", bytes_of("echo"))));
    BOOST_TEST(outcome_of(*broker, "echo") == "echo");
}

BOOST_AUTO_TEST_CASE(a_job_that_outlasts_the_brokers_patience_runs_once) {
    shorten_wait("test", 3s);
    std::atomic<int> runs = 0;
    const auto dawdle = [&](const Bytes& content) {
        ++runs;
        std::this_thread::sleep_for(4s);
        return content;
    };
    Log log;
    const JobWorker working{*broker, {.jobs = 2, .queues = {{"test", dawdle}}}, log};
    const std::string large(3 * blob_chunk_bytes, 'x');
    BOOST_TEST((outcome_of(*broker, large) == large));
    BOOST_TEST(runs == 1);
}

BOOST_AUTO_TEST_CASE(a_worker_leaves_other_versions_alone_and_sets_nonsense_aside) {
    store.ensure_streams();
    const auto enqueue = [&](const std::string& queue) {
        store.enqueue({queue, job_id(queue, bytes_of("nonsense"))}, "\x1b[2J", bytes_of("nonsense"));
    };
    const std::string later = verify_queue(physics_version_latest + 1);
    for (const std::string& queue :
         {later, race_queue(physics_version_latest + 1), race_queue(physics_version_latest) + "x",
          verify_queue(1) + "x", verify_queue(1), race_queue(physics_version_latest)}) {
        enqueue(queue);
    }
    const auto working = worker();
    BOOST_REQUIRE(in_time([&] { return messages_in("aside") == 2 && messages_in("jobs") == 4; }));
    BOOST_TEST(store.consume(later)->next(60s).value().deliveries == 1U);

    const Process shown{on_fleet({"fleet", "status", "--wait", "1"})};
    BOOST_TEST(shown.status() == 0);
    BOOST_TEST(count_in(shown.out(), "\\x1b[2J  the job is malformed") == 2U, shown.out());
    BOOST_TEST(mentions(shown.out(), later));
}

BOOST_AUTO_TEST_CASE(a_malformed_outcome_is_an_error_that_names_its_job) {
    Log log;
    const auto babble = [](const Bytes&) { return Bytes(100, 1); };
    const JobWorker working{*broker,
                            {.queues = {{race_queue(physics_version_latest), babble},
                                        {verify_queue(physics_version_latest), babble}}},
                            log};
    write_file(folder / "a.ksr", short_race().file(TrackStorage::embedded));
    for (const Arguments& command : {brief_batch(1), Arguments{"verify", folder.path()}}) {
        const Process submitter{on_fleet(command)};
        BOOST_TEST(submitter.status() == 2);
        BOOST_TEST(submitter.out().empty());
        BOOST_TEST(mentions(submitter.err(), "has a bad outcome"), submitter.err());
    }
}

BOOST_AUTO_TEST_CASE(passwords_and_certificates_reach_the_broker_and_no_message) {
    const auto certify = [&](const std::string& name) {
        const Process made{{"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                            "-nodes", "-subj", "/CN=" + name, "-addext", "subjectAltName=DNS:localhost",
                            "-keyout", folder / (name + ".key"), "-out", folder / (name + ".pem")}};
        BOOST_REQUIRE_MESSAGE(made.status() == 0, made.err());
        return (folder / name).string();
    };
    const std::string own = certify("broker");
    const std::string client = certify("client");
    const NatsServer guarded{
        "authorization { user: ann, password: 'hush,1', timeout: 60 }\ntls { timeout: 60, verify: true, "
        "cert_file: '" +
        own + ".pem', key_file: '" + own + ".key', ca_file: '" + client + ".pem' }\n"};
    const std::string host = "localhost:" + guarded.port();
    const Arguments certificate{"--nats-cert", client + ".pem", "--nats-key", client + ".key"};
    const Arguments trust{"--nats-ca", own + ".pem"};
    const Arguments right{"--nats", "tls://ann:hush%2C1@" + host};

    const Process working{kartstep_with(Arguments{"fleet", "worker", "--nats", host} + certificate + trust),
                          {"KARTSTEP_NATS_USER=ann", "KARTSTEP_NATS_PASSWORD=hush,1"}};
    check_same_as_local(Process{kartstep_with(brief_batch(1) + right + certificate + trust)}, brief_batch(1));
    BOOST_TEST(!mentions(working.err(), "hush"));

    for (const Arguments& wrong :
         {Arguments{"--nats", "tls://ann:hush2@" + host} + certificate + trust, right + trust,
          right + certificate + Arguments{"--nats-ca", client + ".pem"},
          Arguments{"--nats", "tls://ann:hush%2C1@127.0.0.1:" + guarded.port()} + certificate + trust,
          Arguments{"--nats", "tls://hush@127.0.0.1:" + server.port()}}) {
        const Process refused{kartstep_with(brief_batch(1) + wrong)};
        BOOST_TEST(refused.status() == 2);
        BOOST_TEST(mentions(refused.err(), "cannot connect"), refused.err());
        BOOST_TEST(!mentions(refused.err(), "hush"));
        BOOST_TEST_MESSAGE(refused.err());
    }
}

BOOST_AUTO_TEST_CASE(a_credentials_file_reaches_the_broker) {
    // The broker asks for a signature, and so the client reads the file: one without a seed cannot sign.
    const NatsServer guarded{
        "authorization { users: [{nkey: UAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABET7}] }\n"};
    write_file(folder / "creds", bytes_of("hush\n"));
    const auto error_with = [&](const std::string& file) {
        const Process refused{
            kartstep_with({"fleet", "worker", "--nats", guarded.url(), "--nats-creds", folder / file})};
        BOOST_TEST(refused.status() == 2);
        return refused.err();
    };
    BOOST_TEST(mentions(error_with("absent"), "absent"));
    const std::string error = error_with("creds");
    BOOST_TEST((mentions(error, "seed") && !mentions(error, "hush")), error);
}

BOOST_AUTO_TEST_SUITE_END()
