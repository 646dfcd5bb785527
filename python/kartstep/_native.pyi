class InputError(ValueError): ...

# bind_plan.cpp

KARTS_MAX: int
LAPS_MAX: int
TICKS_PER_SECOND: int
SECONDS_MAX: int

class RaceOptions:
    track: str | None
    scale: str
    karts: int
    laps: int
    seed: int
    vehicles: list[str]
    materials: list[str]
    bots: list[str]
    settings: list[str]
    cheats: list[str]
    no_contacts: bool
    pickups: str
    time_limit_s: int
    finish_window_s: int

class RacePlan:
    @property
    def warnings(self) -> list[str]: ...
    @property
    def karts(self) -> int: ...

def plan_race(options: RaceOptions, /) -> RacePlan: ...
