// Connect tokens, as docs/protocol.md lays them out. For a backend only: a page must never hold the token key.
import { createHmac, randomBytes } from "node:crypto";
import { refuseOtherKeys } from "../conversions.js";
import { KartstepError } from "../error.js";
import { SEATS_MAX } from "../generated/types.js";

const tokenVersion = 1;
const lifetimeSecondsMax = 366 * 24 * 3600;

export interface TokenKeys {
  /** The text of the file that `kartstep serve --token-key` is given. It is a secret. */
  tokenKey: string;
  /** The server's public key, as `kartstep keygen` printed it. */
  serverKey: string;
}

/** Everyone in the room is sent the player, the name and the game's data, so put no secret in them. */
export interface TokenClaims {
  /** 1 to 64 of `A-Z a-z 0-9 _ -`. Default: any quick match or private room. */
  room?: string | undefined;
  /** Karts to drive, up to 4, or 0 for a spectator. Default 1. */
  seats?: number | undefined;
  /** Your id for the player: up to 64 bytes. */
  player?: string | undefined;
  /** Up to 32 bytes. */
  name?: string | undefined;
  /** Up to 128 bytes. */
  gameData?: Uint8Array | string | undefined;
  /** Seconds until it expires, up to 366 days. Default 600. */
  lifetime?: number | undefined;
}

/** A token that admits its bearer to one server. It needs no `init`. */
export function mintToken(keys: TokenKeys, claims: TokenClaims = {}): string {
  refuseOtherKeys(claims, ["room", "seats", "player", "name", "gameData", "lifetime"]);
  const { room = "", seats = 1, player = "", name = "", gameData = "", lifetime = 600 } = claims;
  const secret = keyIn(
    keys.tokenKey,
    "kartstep-token-key:1:",
    "`tokenKey` must be the text of a token key's file",
  );
  const server = keyIn(keys.serverKey, "", "`serverKey` must be a public key: 64 hexadecimal digits");
  if (!/^[\w-]*$/.test(room)) refuse("`room` may hold only A-Z a-z 0-9 _ -");
  const expiry = Buffer.alloc(8);
  expiry.writeBigUInt64LE(
    BigInt(Math.floor(Date.now() / 1000) + within("lifetime", lifetime, 1, lifetimeSecondsMax)),
  );
  const serial = randomBytes(8);

  const body = Buffer.concat([
    Buffer.of(tokenVersion),
    server,
    expiry,
    serial,
    Buffer.of(within("seats", seats, 0, SEATS_MAX)),
    sized("room", room, 64),
    sized("player", player, 64),
    sized("name", name, 32),
    sized("gameData", gameData, 128),
  ]);
  return Buffer.concat([body, createHmac("sha256", secret).update(body).digest()]).toString("base64url");
}

function refuse(cause: string): never {
  throw new KartstepError("errorArgument", cause);
}

/** The refusal quotes nothing, since the text may be a secret. */
function keyIn(text: unknown, label: string, refusal: string): Buffer {
  const digits = new RegExp(`^\\s*${label}([0-9a-fA-F]{64})\\s*$`).exec(String(text))?.[1];
  return Buffer.from(digits ?? refuse(refusal), "hex");
}

function within(key: string, value: number, low: number, high: number): number {
  if (Number.isInteger(value) && value >= low && value <= high) return value;
  return refuse(`\`${key}\` must be a whole number from ${low} to ${high}`);
}

function sized(key: string, value: Uint8Array | string, bytesMax: number): Buffer {
  if (typeof value !== "string" && !(value instanceof Uint8Array)) refuse(`\`${key}\` must be a string`);
  const bytes = Buffer.from(value);
  if (bytes.length > bytesMax) refuse(`\`${key}\` has ${bytes.length} bytes, and the limit is ${bytesMax}`);
  return Buffer.concat([Buffer.of(bytes.length), bytes]);
}
