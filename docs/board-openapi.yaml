openapi: 3.0.3
info:
  title: Kartstep board
  version: "1"
  description: |
    A leaderboard's API: see docs/board.md. Reading is public, from any web page. Changing needs one of the board's tokens.
    Releases add keys, so ignore those that you do not know. Names, titles and reasons are people's text.

    A page has `next_after`, which is null on the last. Give it as `after` for the next. An unknown or repeated parameter
    of a list gets 400.
paths:
  /healthz:
    get:
      summary: Whether the database can be read, and the last race could be stored
      responses:
        "200": { description: Healthy. }
        default: { $ref: "#/components/responses/Error" }
  /metrics:
    get:
      summary: Metrics for Prometheus
      responses:
        "200": { description: In Prometheus's text format. }
  /v1/board:
    get:
      summary: The board itself
      responses:
        "200":
          description: The board.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Board" }
  /v1/categories:
    get:
      summary: Every category, of which there are at most 1,000
      responses:
        "200":
          description: In the order in which they were added.
          content:
            application/json:
              schema:
                type: object
                properties:
                  categories: { type: array, items: { $ref: "#/components/schemas/Category" } }
  /v1/categories/{category}:
    get:
      summary: One category
      parameters: [$ref: "#/components/parameters/category"]
      responses:
        "200":
          description: The category.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Category" }
        default: { $ref: "#/components/responses/Error" }
  /v1/categories/{category}/top:
    get:
      summary: Each player's best time, the fastest first
      parameters:
        - $ref: "#/components/parameters/category"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": { $ref: "#/components/responses/Times" }
        default: { $ref: "#/components/responses/Error" }
  /v1/categories/{category}/best:
    get:
      summary: A player's best time and rank; 404 if they have none
      parameters:
        - $ref: "#/components/parameters/category"
        - $ref: "#/components/parameters/player"
      responses:
        "200":
          description: The time, and how many players are ranked.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Time"
                  - { type: object, properties: { players: { type: integer } } }
        default: { $ref: "#/components/responses/Error" }
  /v1/categories/{category}/around:
    get:
      summary: A player's best time, between those ahead and behind; its `next_after` goes on in `top`
      parameters:
        - $ref: "#/components/parameters/category"
        - $ref: "#/components/parameters/player"
        - name: limit
          in: query
          description: Times on each side.
          schema: { type: integer, minimum: 1, maximum: 200, default: 5 }
      responses:
        "200": { $ref: "#/components/responses/Times" }
        default: { $ref: "#/components/responses/Error" }
  /v1/categories/{category}/records:
    get:
      summary: The runs that were faster than all before them, the latest first, without ranks
      parameters:
        - $ref: "#/components/parameters/category"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": { $ref: "#/components/responses/Times" }
        default: { $ref: "#/components/responses/Error" }
  /v1/runs:
    get:
      summary: A player's runs, ranked or not, the last to arrive first
      parameters:
        - $ref: "#/components/parameters/player"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": { $ref: "#/components/responses/Runs" }
        default: { $ref: "#/components/responses/Error" }
  /v1/runs/{run}:
    get:
      summary: One run. Here and below, only a moderator's token finds one that is struck, or a banned player's
      parameters: [$ref: "#/components/parameters/run"]
      responses:
        "200":
          description: The run.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Run" }
        default: { $ref: "#/components/responses/Error" }
  /v1/runs/{run}/replay:
    get:
      summary: Its race's replay, as it was received. The run's `kart` is the ghost to race
      parameters: [$ref: "#/components/parameters/run"]
      responses:
        "200": { description: A .ksr file., content: { application/octet-stream: {} } }
        default: { $ref: "#/components/responses/Error" }
  /v1/runs/{run}/plot:
    get:
      summary: Its line and speed; 503 while four other plots are being drawn
      parameters: [$ref: "#/components/parameters/run"]
      responses:
        "200": { description: A picture., content: { image/svg+xml: {} } }
        default: { $ref: "#/components/responses/Error" }
  /v1/tracks/{track_hash}:
    get:
      summary: A track, to save beside its replays as HASH.kstrack
      parameters:
        - { name: track_hash, in: path, required: true, schema: { type: string } }
      responses:
        "200": { description: A .kstrack file., content: { application/octet-stream: {} } }
        default: { $ref: "#/components/responses/Error" }
  /v1/replays:
    post:
      summary: Upload a replay. The answer comes once it is verified and on the disk, so repeat a request that gets none
      security: [token: []]
      requestBody:
        required: true
        content: { application/octet-stream: {} }
      responses:
        "201": { $ref: "#/components/responses/Receipt" }
        "200": { $ref: "#/components/responses/Receipt" }
        default: { $ref: "#/components/responses/Error" }
  /v1/moderation/flagged:
    get:
      summary: The runs that only a moderator's forgiveness would rank, the last to arrive first
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": { $ref: "#/components/responses/Runs" }
        default: { $ref: "#/components/responses/Error" }
  /v1/moderation/log:
    get:
      summary: What moderators have done, the latest first
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  lines: { type: array, items: { $ref: "#/components/schemas/LogLine" } }
                  next_after: { type: string, nullable: true }
        default: { $ref: "#/components/responses/Error" }
    post:
      summary: Strike, restore or forgive a run, or ban or unban a player
      security: [token: []]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [action]
              additionalProperties: false
              properties:
                action: { type: string, enum: [strike, restore, forgive, ban, unban] }
                run: { type: integer, format: int64, description: For the first three. }
                player_id: { type: string, description: For the other two. }
                reason: { type: string, description: Up to 500 bytes. }
      responses:
        "201":
          description: It is done, and this is its line in the log.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/LogLine" }
        default: { $ref: "#/components/responses/Error" }
components:
  securitySchemes:
    token: { type: http, scheme: bearer, description: "From `kartstep board token`. Moderation needs a moderator's." }
  parameters:
    category: { name: category, in: path, required: true, schema: { type: string } }
    run: { name: run, in: path, required: true, schema: { type: integer, format: int64, minimum: 1 } }
    player: { name: player, in: query, required: true, description: A player's id., schema: { type: string } }
    after: { name: after, in: query, schema: { type: string } }
    limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 200, default: 50 } }
  responses:
    Error:
      description: |
        400 `bad_request`; 401 `unauthorized`; 403 `forbidden` or `foreign_host`; 404 `not_found`; 413 `too_large`;
        429 `too_many`, with `Retry-After`; 500 `internal`; 503 `busy` or `unhealthy`. An upload that is refused gets 422
        with a verdict of `verify`, or `no-category`, `not-witnessed` or `no-time`.
      content:
        application/json:
          schema:
            type: object
            properties:
              error: { type: string }
              message: { type: string }
    Times:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            properties:
              times: { type: array, items: { $ref: "#/components/schemas/Time" } }
              next_after: { type: string, nullable: true }
    Runs:
      description: A page.
      content:
        application/json:
          schema:
            type: object
            properties:
              runs: { type: array, items: { $ref: "#/components/schemas/Run" } }
              next_after: { type: string, nullable: true }
    Receipt:
      description: The race is stored. With 200, it already was.
      content:
        application/json:
          schema:
            type: object
            properties:
              duplicate: { type: boolean }
              runs: { type: array, items: { $ref: "#/components/schemas/Run" } }
  schemas:
    Board:
      type: object
      properties:
        version: { type: string }
        trusted_keys: { type: array, items: { type: string } }
        token_audience: { type: string, description: What its tokens have for a server's public key. }
        has_viewer: { type: boolean }
    Category:
      type: object
      properties:
        name: { type: string }
        title: { type: string }
        rules_hash: { type: string }
        rules: { type: string, description: The same in words. }
        track: { type: string }
        track_hash: { type: string }
        laps: { type: integer }
        karts: { type: integer }
        offline: { type: boolean, description: Whether it also ranks offline runs. }
        input_limits: { $ref: "#/components/schemas/Inputs" }
        players: { type: integer }
        record: { nullable: true, type: object, allOf: [$ref: "#/components/schemas/Time"] }
    Time:
      type: object
      properties:
        run: { type: integer, format: int64 }
        player_id: { type: string }
        name: { type: string }
        time_s: { type: number }
        vehicle: { type: string }
        kart: { type: integer, description: "In its replay, from 0." }
        witnessed: { type: boolean, description: False for an offline run. }
        raced_at_ms: { type: integer, format: int64, description: "Since 1970, as signed; for an offline run, when it was uploaded." }
        rank: { type: integer, description: "In `top`, `best` and `around`. Equal times share one." }
    Run:
      allOf:
        - $ref: "#/components/schemas/Time"
        - type: object
          properties:
            race_id: { type: string }
            rules_hash: { type: string }
            track_hash: { type: string }
            lap_times_s: { type: array, items: { type: number } }
            splits_s: { type: array, items: { type: number }, description: From the start signal to each checkpoint. }
            inputs: { $ref: "#/components/schemas/Inputs" }
            similar_to:
              type: object
              nullable: true
              properties:
                share: { type: number }
                same_path: { type: boolean }
                original: { nullable: true, type: object, allOf: [$ref: "#/components/schemas/Time"] }
            struck: { type: boolean }
            forgiven: { type: boolean }
            banned: { type: boolean }
            standings:
              type: array
              description: One for each category that takes it.
              items:
                type: object
                properties:
                  category: { type: string }
                  ranked: { type: boolean }
                  rank: { type: integer, nullable: true, description: If it is its player's best. }
                  objections: { type: array, items: { type: string }, description: "Those of `verify`, and `input-limit`." }
    Inputs:
      type: object
      description: See docs/leaderboards.md. Among limits, null is none.
      properties:
        taps: { type: integer, nullable: true }
        steady_taps: { type: integer, nullable: true }
        stick_positions: { type: integer, nullable: true }
        stick_moves: { type: integer, nullable: true }
        stick_reversals: { type: integer, nullable: true }
    LogLine:
      type: object
      properties:
        number: { type: integer, format: int64 }
        at_ms: { type: integer, format: int64 }
        moderator: { type: string }
        action: { type: string }
        run: { type: integer, format: int64, nullable: true }
        player_id: { type: string }
        reason: { type: string }
