#!/usr/bin/env bash
# Usage: tests/determinism/rehearsal.sh COPY
# Adds a physics version to a copy of shared/ and schema/, by the steps in docs/determinism.md.
set -euo pipefail
cd "$1"

# edit FILE PERL_SUBSTITUTION
edit() { perl -0777 -i -pe "$2 or die qq(rehearsal.sh no longer fits $1\\n)" "$1"; }

table=shared/track/physics.hpp
latest=$(sed -n 's/.*physics_version_latest = \([0-9]*\);/\1/p' $table)
next=$((latest + 1))
edit $table "s/physics_version_latest = \\K$latest/$next/"

# new_field MEMBER: its line in a description.
new_field() { echo "visit(Field{.name = \"rehearsed\", .max = 1, .since = $next}, $1.rehearsed);"; }

# A state field that is not zero and a tuning key, each described ahead of the older ones.
edit shared/race/state.hpp 's/bool on_oil = false;\K/ int rehearsed = 1;/'
edit shared/race/state_fields.cpp "s/(?=describe_body\\(kart.body)/$(new_field kart)/"
edit shared/handling/dkr/tuning.hpp 's/struct Tuning \{\K/ int rehearsed = 0;/'
edit shared/handling/dkr/tuning.hpp "s/(?=constexpr std::array drag_names)/$(new_field self)/"

# The table: two changed values, one of which decides how a track is built, and a new choice that a model reads.
edit $table 's/std::uint8_t command_kinds = \d+;\K/ bool rehearsed_steering = false;/'
edit $table "s/(?=return physics;)/
  if (physics.has($next)) {
    physics.recovery_ticks += 7;
    physics.track.recovery_run_up += 10_fx;
    physics.rehearsed_steering = true;
  }/"
edit shared/handling/dkr/model.cpp \
  's/Input input = situation.input;\K/ if (situation.physics->rehearsed_steering) { input.x = 0; }/'

# A material property, hashed after all else and only where it is used.
edit shared/track/track_data.hpp 's/bool rescue = false;\K/ Fixed rehearsed;/'
edit schema/track.fbs 's/rescue:bool;\K/ rehearsed:long;/'
codec=shared/codec/track_codec.cpp
edit $codec 's/material.rescue\(\)\K/, .rehearsed = Fixed::from_raw(material.rehearsed())/'
edit $codec 's/zipper, rescue\K(?=\])/, rehearsed/'
edit $codec 's/zipper, rescue\K(?=\))/, rehearsed.raw()/'
edit $codec 's/(?=return hasher.digest\(\);)/
  for (std::size_t i = 0; i < data.materials.size(); ++i) {
    if (data.materials[i].rehearsed != Fixed{}) { hasher.add(1, i, data.materials[i].rehearsed.raw()); }
  }/'
