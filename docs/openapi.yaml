openapi: 3.0.3
info:
  title: Kartstep admin API
  version: "1"
  description: >-
    Served by `kartstep serve --admin HOST:PORT`. Answers may gain keys, and their words new values;
    a request's unknown key is an error, and a null is the same as an absent key. Any request may be refused
    with 401 (without the bearer token), 403 (from a web page, or for a foreign host name), 413 (a body
    over 16 KiB) or 503.
security:
  - bearer: []
paths:
  /healthz:
    get:
      operationId: getHealth
      summary: Whether every thread is running
      security: []
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Error"}
  /readyz:
    get:
      operationId: getReadiness
      summary: Whether the server can take a room; if not, the `error` says why
      security: []
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics in Prometheus's text format
      responses:
        "200":
          description: The metrics
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /openapi.yaml:
    get:
      operationId: getOpenApi
      summary: This file
      responses:
        "200":
          description: The description
          content: {application/yaml: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/server:
    get:
      operationId: getServer
      summary: The server's address and key, and what a room may name
      responses:
        "200":
          description: The server
          content: {application/json: {schema: {$ref: "#/components/schemas/Server"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/rooms:
    get:
      operationId: listRooms
      summary: Every open room, in the order of their ids
      responses:
        "200":
          description: The rooms
          content:
            application/json:
              schema:
                type: object
                properties:
                  rooms: {type: array, items: {$ref: "#/components/schemas/Room"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createRoom
      summary: Open a room
      description: Give an `id` to make a retry safe, since a second room with it is refused with `id_taken`.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/RoomRequest"}}}
      responses:
        "201": {$ref: "#/components/responses/Room"}
        default: {$ref: "#/components/responses/Error"}
  /v1/rooms/{room}:
    parameters:
      - $ref: "#/components/parameters/room"
    get:
      operationId: getRoom
      summary: A room, and the state of its members' connections
      responses:
        "200": {$ref: "#/components/responses/Room"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: closeRoom
      summary: Close a room, and stop its race
      responses:
        "204": {description: Closed}
        default: {$ref: "#/components/responses/Error"}
  /v1/rooms/{room}/start:
    parameters:
      - $ref: "#/components/parameters/room"
    post:
      operationId: startRace
      summary: End the lobby, whoever is missing or not ready
      description: Without a lobby that has a player in it, the answer is `wrong_phase`.
      responses:
        "200": {$ref: "#/components/responses/Room"}
        default: {$ref: "#/components/responses/Error"}
  /v1/rooms/{room}/end:
    parameters:
      - $ref: "#/components/parameters/room"
    post:
      operationId: endRace
      summary: Stop the race, which a cup scores as it stands, and let the room go on
      description: Unless the room is `racing`, the answer is `wrong_phase`.
      responses:
        "200": {$ref: "#/components/responses/Room"}
        default: {$ref: "#/components/responses/Error"}
  /v1/rooms/{room}/members/{member}:
    parameters:
      - $ref: "#/components/parameters/room"
      - {name: member, in: path, required: true, schema: {type: integer, minimum: 1}}
    delete:
      operationId: kickMember
      summary: Remove a member, whose token and seat secret then no longer work in that room
      responses:
        "204": {description: Removed}
        default: {$ref: "#/components/responses/Error"}
  /v1/tokens:
    post:
      operationId: issueToken
      summary: Mint a player's token
      description: A server without a token key answers `open_server`.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/TokenRequest"}}}
      responses:
        "201":
          description: The token
          content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/results:
    get:
      operationId: listResults
      summary: The latest results, oldest first
      parameters:
        - {name: after, in: query, schema: {type: integer, format: int64, minimum: 0}, description: Only those with a greater `sequence`; refused if beyond the last}
        - {name: room, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: A page of results
          content:
            application/json:
              schema:
                type: object
                properties:
                  results: {type: array, items: {$ref: "#/components/schemas/Result"}}
                  next_after: {type: integer, format: int64, description: The `after` of the next request}
                  run_id: {type: string, description: When this changes the server has restarted; ask again from 0}
        default: {$ref: "#/components/responses/Error"}
  /v1/results/{race_id}:
    parameters:
      - $ref: "#/components/parameters/race_id"
    get:
      operationId: getResult
      summary: One of the latest results
      responses:
        "200":
          description: The result
          content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/results/{race_id}/replay:
    parameters:
      - $ref: "#/components/parameters/race_id"
    get:
      operationId: getReplay
      summary: Its `.ksr` file, if the server has `--replays`
      responses:
        "200": {$ref: "#/components/responses/File"}
        default: {$ref: "#/components/responses/Error"}
  /v1/tracks/{track_hash}:
    parameters:
      - {name: track_hash, in: path, required: true, schema: {type: string}}
    get:
      operationId: getTrack
      summary: A baked track, to save beside a replay as `HASH.kstrack`
      responses:
        "200": {$ref: "#/components/responses/File"}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  parameters:
    room: {name: room, in: path, required: true, schema: {type: string}}
    race_id: {name: race_id, in: path, required: true, schema: {type: string}}
  responses:
    Ok:
      description: All is well
      content: {application/json: {schema: {type: object, properties: {status: {type: string, enum: [ok]}}}}}
    Room:
      description: The room
      content: {application/json: {schema: {$ref: "#/components/schemas/Room"}}}
    File:
      description: The file
      content: {application/octet-stream: {schema: {type: string, format: binary}}}
    Error:
      description: A refusal
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      properties:
        error:
          type: string
          description: >-
            bad_request (400, 405, 415), unauthorized (401), web_page or foreign_host (403), not_found (404),
            id_taken, open_server or wrong_phase (409), too_large (413, 414), internal (500), or server_full, draining,
            overloaded, unhealthy or busy (503). After `busy` the operation may yet take place.
        message: {type: string, description: For people}
    Server:
      type: object
      properties:
        version: {type: string}
        run_id: {type: string, description: New each time that the server starts}
        listening: {type: string, description: The UDP address as bound}
        port: {type: integer}
        server_key: {type: string, description: The public key in hexadecimal}
        needs_tokens: {type: boolean}
        draining: {type: boolean}
        tracks: {type: array, items: {type: string}}
        vehicles: {type: array, items: {type: string}}
        games: {type: array, items: {type: string}}
    RoomRequest:
      type: object
      description: >-
        What is left out is as the server's own options say, but `id` is random, and so is `seed` without
        `--fixed-seed`.
      additionalProperties: false
      properties:
        id: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$"}
        track: {type: string, description: "One of the server's `tracks`, or `random:SEED`; never a path"}
        scale: {type: number, description: "Refused unless 1, since a request reads no file: bake the track first"}
        width: {type: number, description: Refused for the same reason}
        materials: {type: array, maxItems: 0, items: {type: string}, description: Refused unless empty for the same reason}
        vehicles: {oneOf: [{type: array, maxItems: 256, items: {type: string}}, {type: string}], description: Up to 64 different ones that players may choose; also dealt round the grid}
        settings: {oneOf: [{type: array, maxItems: 256, items: {type: string}}, {type: string}], description: Each KEY=VALUE overrides a key of the vehicles}
        bots: {oneOf: [{type: array, maxItems: 256, items: {type: string, description: 'novice, skilled, expert, master or a strength such as 0.55'}}, {type: string, description: 'novice, skilled, expert, master or a strength such as 0.55'}]}
        cheats: {oneOf: [{type: array, maxItems: 256, items: {type: string, enum: [vitaminb, bogusbananas]}}, {type: string, enum: [vitaminb, bogusbananas]}]}
        game: {type: string, description: One of the server's `games`; never a path}
        teams: {type: integer, minimum: 0, maximum: 8, description: 0 for none or else at least 2; by default as the game says}
        physics: {type: integer, minimum: 1, description: The physics version; an earlier one lets earlier clients join}
        karts: {type: integer, minimum: 1, maximum: 16}
        seats: {type: integer, minimum: 1, maximum: 16, description: Karts for players; bots drive the rest}
        laps: {type: integer, minimum: 1, maximum: 99}
        seed: {type: integer, format: uint64, minimum: 0, description: Of the first race; up to 64 bits}
        seed_is_fixed: {type: boolean, description: Otherwise each race adds one}
        time_limit_s: {type: integer, minimum: 0, maximum: 7200, description: 0 suits it to the distance}
        finish_window_s: {type: integer, minimum: 0, maximum: 7200, description: What the others have once the winner is home; 0 waits for the time limit}
        contacts: {type: boolean}
        pickups: {oneOf: [{type: array, items: {type: string, enum: [banana, boost, oil]}}, {type: string}], description: "A string is `all`, `none`, or names with commas between"}
        races: {type: integer, minimum: 0, maximum: 1000000, description: 0 goes on while anyone stays; a `cup` has one for each track by default}
        strict: {type: boolean, description: Step as soon as every input is in}
        strict_timeout_ms: {type: integer, minimum: 1, maximum: 60000}
        spectators_max: {type: integer, minimum: 0, description: Up to the server's `--max-spectators`}
        spectator_delay_s: {type: integer, minimum: 0, description: Up to the server's `--max-spectator-delay`}
        gather_time_s: {type: integer, minimum: 0, maximum: 86400, description: From the first player until the race starts with seats free; 0 waits}
        ready_time_s: {type: integer, minimum: 0, maximum: 86400, description: How long a full lobby waits for everyone to be ready}
        results_time_s: {type: integer, minimum: 0, maximum: 3600, description: From a race's end to the next lobby}
        idle_time_s: {type: integer, minimum: 1, maximum: 86400, description: How long the room stays open with nobody in it}
        player_window_s: {type: integer, minimum: 0, maximum: 7200, description: "What the others have once the first player is home, or a quarter of its time if that is longer; 0 waits"}
        cup: {type: array, maxItems: 32, items: {type: string}, description: Tracks to race for points in place of `track`}
        vote: {type: boolean, description: Players vote for each of the cup's tracks}
        points: {type: array, minItems: 1, maxItems: 16, items: {type: integer, minimum: 0, maximum: 1000}, description: By place}
        grid: {type: string, enum: [standing, reverse, given], description: For a cup's later races}
        lineup: {type: array, maxItems: 128, items: {$ref: "#/components/schemas/LineupEntry"}, description: Needs a token key}
        host: {type: string, description: The `player_id` that may start and end races; needs a token key}
        takeover: {type: boolean, description: A newcomer may take a free seat's kart from its bot during a race}
        room_data: {type: string, description: Up to 1024 bytes of the game's own in hexadecimal; clients see it}
    LineupEntry:
      type: object
      additionalProperties: false
      required: [player_id]
      properties:
        player_id: {type: string}
        team: {type: integer, minimum: 1, maximum: 8, description: Without it the player chooses}
        grid_slot: {type: integer, minimum: 0, maximum: 15, description: 0 is pole position}
    Room:
      type: object
      properties:
        id: {type: string}
        phase: {type: string, enum: [lobby, loading, racing, results, closed]}
        quick_match: {type: boolean}
        strict: {type: boolean}
        track: {type: string}
        laps: {type: integer}
        karts: {type: integer}
        seats: {type: integer}
        free_seats: {type: integer}
        race_number: {type: integer, description: Counts the room's races from 1}
        races: {type: integer}
        race_id: {type: string, nullable: true}
        tick: {type: integer}
        private: {type: boolean, description: A client opened it and its `id` is the code; do not show that to other players}
        host_member: {type: integer, nullable: true}
        room_data: {type: string}
        cup: {$ref: "#/components/schemas/Cup"}
        members: {type: array, items: {$ref: "#/components/schemas/Member"}}
    Member:
      type: object
      description: The nullable keys are null while it is not connected.
      properties:
        member: {type: integer}
        name: {type: string, description: The player's own text unless a token gave it}
        player_id: {type: string, description: Empty unless a token gave it}
        seats: {type: integer, description: 0 for a spectator}
        karts: {type: array, items: {type: integer}}
        teams: {type: array, items: {type: integer}, description: One for each seat; empty in a room without teams}
        connected: {type: boolean}
        ready: {type: boolean}
        address: {type: string, nullable: true}
        round_trip_ms: {type: number, nullable: true}
        loss_ratio: {type: number, nullable: true, description: The recent share of its datagrams that never came}
        input_margin_ms: {type: number, nullable: true, description: How early its newest input came; negative if late}
        rollback_depth: {type: integer, nullable: true, description: In ticks as the client reports it}
        inputs_due: {type: integer}
        inputs_late: {type: integer}
        bot_takeovers: {type: integer}
    TokenRequest:
      type: object
      additionalProperties: false
      properties:
        room: {type: string, description: An open room; without it the token is for any quick match}
        seats: {type: integer, minimum: 0, maximum: 4, default: 1, description: 0 for a spectator}
        player_id: {type: string, description: Up to 64 bytes}
        name: {type: string, description: Up to 32 bytes}
        data: {type: string, description: Up to 128 bytes of the game's own in hexadecimal}
        expires_in_s: {type: integer, minimum: 1, maximum: 86400, default: 300}
    Token:
      type: object
      properties:
        token: {type: string}
        expires_at_s: {type: integer, format: int64, description: Seconds since 1970}
    Result:
      type: object
      properties:
        race_id: {type: string}
        track: {type: string}
        track_hash: {type: string}
        laps: {type: integer}
        seed: {type: integer, format: uint64}
        ticks: {type: integer}
        end: {type: string, description: Why the race ended; `stopped` if it was cut short}
        final_hash: {type: string}
        results: {type: array, items: {$ref: "#/components/schemas/Standing"}, description: The winner first}
        rules_hash: {type: string, description: What `verify --expect-rules` takes}
        physics_version: {type: integer}
        game: {type: string}
        ranked_by_score: {type: boolean}
        team_results: {type: array, items: {type: object}, description: Totals for each team}
        room: {type: string}
        race_number: {type: integer}
        started_at_ms: {type: integer, format: int64, description: Milliseconds since 1970}
        strict: {type: boolean}
        stop_reason: {type: string, nullable: true}
        late_input_ratio: {type: number}
        bot_takeovers: {type: integer}
        takeovers: {type: array, items: {$ref: "#/components/schemas/Takeover"}, description: The `results` name those who started}
        cup: {$ref: "#/components/schemas/Cup"}
        replay: {type: string, nullable: true, description: The file on the server if it is whole}
        replay_error: {type: string, nullable: true, description: Why the file is missing or stops short}
        sequence: {type: integer, format: int64, description: Counts this process's results from 1}
    Takeover:
      type: object
      properties:
        tick: {type: integer}
        kart: {type: integer}
        name: {type: string}
        player_id: {type: string, nullable: true}
    Cup:
      type: object
      nullable: true
      description: The standings after the latest race to be scored, leaders first; null if the room runs no cup.
      properties:
        races_run: {type: integer, description: Those that were scored}
        races: {type: integer}
        karts: {type: array, items: {$ref: "#/components/schemas/CupKart"}}
        teams: {type: array, items: {$ref: "#/components/schemas/CupTeam"}}
    CupKart:
      type: object
      properties:
        place: {type: integer}
        kart: {type: integer, description: In that race}
        member: {type: integer, nullable: true, description: Null for a bot}
        name: {type: string}
        player_id: {type: string, nullable: true}
        team: {type: integer, nullable: true}
        points: {type: integer}
        points_gained: {type: integer, description: In that race}
    CupTeam:
      type: object
      properties:
        place: {type: integer}
        team: {type: integer}
        points: {type: integer}
        points_gained: {type: integer}
    Standing:
      type: object
      properties:
        kart: {type: integer}
        vehicle: {type: string}
        place: {type: integer}
        finished: {type: boolean}
        time_s: {type: number, nullable: true}
        best_lap_s: {type: number, nullable: true}
        laps_done: {type: integer}
        respawns: {type: integer}
        name: {type: string}
        player_id: {type: string, description: Absent for a bot or a guest}
        lap_times_s: {type: array, items: {type: number}}
        splits_s: {type: array, items: {type: number, nullable: true}, description: From the start signal to each checkpoint passed}
        distance_m: {type: number, description: Along the course; in an arena the metres driven}
        score: {type: integer, nullable: true, description: Null in physics 1}
        team: {type: integer, nullable: true}
        items_used: {type: integer, nullable: true}
        hits_taken: {type: integer, nullable: true}
        lives: {type: integer, nullable: true}
        eliminated: {type: boolean}
        eliminated_s: {type: number, nullable: true}
