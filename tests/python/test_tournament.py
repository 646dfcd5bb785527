import dataclasses
import json
from collections import Counter

import numpy as np
import pytest
from matches import Recorder, follow_road, json_lines, parked, run

import kartstep
from kartstep import InputError, RaceResult, Tournament


def test_bots_alone_give_what_batch_gives():
    tournament = Tournament(
        races=7,
        seed=4,
        races_at_once=3,
        karts=5,
        laps=1,
        bots=["novice", "expert"],
        vehicles=["dkr/diddy", "grip/tux"],
    )
    summary = tournament.run()

    batch = ["batch", "--no-journal", "--races", 7, "--seed", 4, "--karts", 5, "--laps", 1]
    batch += ["--bot", "novice", "--bot", "expert", "--vehicle", "dkr/diddy", "--vehicle", "grip/tux"]
    *races, last = json_lines(*batch)
    assert tournament.results == [RaceResult.from_json(race) for race in races]
    assert json.loads(summary.json) == last["summary"]
    assert [dataclasses.asdict(entrant) for entrant in summary.drivers.values()] == last["summary"]["bots"]
    for key in ("explained_by_grid", "explained_by_entrants", "grid_dominates"):
        assert getattr(summary, key) == last["summary"][key]
    assert summary.csv == run(*batch, "--csv")
    assert str(summary) in run(*batch)


def test_a_strength_is_a_number_or_a_text():
    summary = Tournament(bots=[0.55, "0.2", 1], races=1, karts=3, laps=1).run()
    assert set(summary.drivers) == {"0.55", "0.2", "master"}


def test_a_policy_that_drives_beats_one_that_does_not_from_every_slot():
    driving = Recorder(follow_road)
    tournament = Tournament({"driving": driving, "parked": parked}, races=4, karts=2, laps=1, time_limit_s=50)
    summary = tournament.run()

    assert list(summary.drivers) == ["driving", "parked"]
    assert (summary.drivers["driving"].wins, summary.drivers["driving"].win_rate) == (4, 1)
    assert (summary.drivers["parked"].finishes, summary.drivers["parked"].best_lap_s) == (0, None)
    assert Counter(race.results[0].kart for race in tournament.results) == {0: 2, 1: 2}
    # One call a tick serves all four races, until the last of its karts has finished.
    assert driving.observations[0].shape == (4, kartstep.OBSERVATION_SIZE)
    slowest = max(race.results[0].time_s for race in tournament.results)
    assert len(driving.actions) == pytest.approx(slowest * 30, abs=1)


def test_results_do_not_depend_on_how_many_races_run_at_once():
    def results(races_at_once):
        options = {"races": 5, "karts": 3, "laps": 1, "bots": "skilled", "ticks_per_step": 3}
        return list(Tournament({"mine": follow_road}, races_at_once=races_at_once, **options))

    assert [race.seed for race in results(2)] == [1, 2, 3, 4, 5]
    assert results(2) == results(64)


def test_a_policy_can_drive_the_countdown():
    policy = Recorder(follow_road)
    Tournament({"mine": policy}, races=1, karts=1, time_limit_s=1, ticks_per_step=30, countdown=True).run()
    left = [rows[0, kartstep.OBSERVATION_SLICES["race"].start] for rows in policy.observations]
    assert left == pytest.approx([1, 2 / 3, 1 / 3, 0])


def test_replays_verify_and_name_the_policy(tmp_path):
    folder = tmp_path / "new" / "replays"
    tournament = Tournament({"mine": follow_road}, bots="novice", races=2, karts=2, laps=1, replays=folder)
    tournament.run()

    verdicts = json_lines("verify", *sorted(folder.iterdir()))
    assert [line["final_hash"] for line in verdicts] == [race.final_hash for race in tournament.results]
    assert {row["name"] for row in verdicts[0]["results"]} == {"mine", "novice bot"}


def test_it_goes_on_after_an_interruption():
    def interrupted(observations):
        calls.append(None)
        if len(calls) == 45:
            raise KeyboardInterrupt
        return follow_road(observations)

    calls = []
    options = {"races": 3, "races_at_once": 1, "karts": 2, "time_limit_s": 1}
    tournament = Tournament({"mine": interrupted}, **options)
    assert tournament.summary().races == 0
    with pytest.raises(KeyboardInterrupt):
        tournament.run()
    assert tournament.summary().races == 1
    tournament.run()
    assert tournament.results == list(Tournament({"mine": follow_road}, **options))


def test_a_race_is_kept_when_ctrl_c_comes_as_it_ends(monkeypatch):
    def interrupt(keys):
        raise KeyboardInterrupt

    tournament = Tournament(races=2, karts=2, time_limit_s=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RaceResult, "from_json", interrupt)
        tournament.run()
    assert tournament.run().races == 2
    assert [result.seed for result in tournament.results] == [1, 2]


@pytest.mark.parametrize("actions", [np.zeros((1, 4)), np.full((8, 4), np.nan), None])
def test_a_bad_action_names_its_policy(actions):
    with pytest.raises(InputError, match="(?s)action.*'wrong'"):
        Tournament({"wrong": lambda _: actions}, races=1).run()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"policies": {"expert": parked}}, InputError, "built-in bot"),
        ({"policies": {"": parked}}, InputError, "a name must have"),
        ({"policies": [parked]}, TypeError, "names to callables"),
        ({"bots": "champion"}, InputError, "champion"),
        ({"races": 0}, InputError, "races"),
        ({"races": 2, "seed": 2**64 - 1}, InputError, "races"),
        ({"replays": __file__}, InputError, "folder"),
        ({"lap": 1}, TypeError, "unknown option"),
    ],
)
def test_bad_options_are_refused(options, error, words):
    with pytest.raises(error, match=words):
        Tournament(**{"races": 1, **options})
