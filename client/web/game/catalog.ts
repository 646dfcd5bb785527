import { builtinGames, builtinTracks, builtinVehicles, type Layout, Track } from "kartstep";

export interface TrackSummary {
  name: string;
  layout: Layout;
  metres: number;
  /** Seen from above, as an SVG path in a square of side 100. */
  outline: string;
}

/** Stands for all the tracks that have a finish, one after another. */
export const cupName = "cup";

/** What the library has built in. */
export class Catalog {
  readonly tracks = builtinTracks().map(summaryOf);
  readonly games = builtinGames();
  readonly vehicles = builtinVehicles();

  track(name: string): TrackSummary | undefined {
    return this.tracks.find((track) => track.name === name);
  }

  /** The tracks to race for a track's name, or for `cupName`. */
  programme(name: string): string[] {
    if (name !== cupName) return [name];
    return this.tracks.filter((track) => track.layout !== "arena").map((track) => track.name);
  }

  /** The vehicle, and then those that handle like it. Five names fit in a room's options. */
  field(vehicle: string): string[] {
    const model = this.vehicles.find(({ name }) => name === vehicle)?.model;
    const alike = this.vehicles.filter((other) => other.model === model && other.name !== vehicle);
    return [vehicle, ...alike.slice(0, 4).map(({ name }) => name)];
  }
}

function summaryOf(name: string): TrackSummary {
  const track = Track.builtin(name);
  const { layout, lapLength } = track.info();
  const lap = track.paths()[0];
  const points = lap
    ? Array.from(lap.distances, (_, node) => lap.centres.subarray(3 * node, 3 * node + 3))
    : track.gridSlots().map((slot) => slot.position);
  track.free();

  const [xs = [], zs = []] = [0, 2].map((axis) => points.map((point) => point[axis] ?? 0));
  const extent = (values: number[]) => Math.max(...values) - Math.min(...values);
  const scale = (lap ? 86 : 56) / Math.max(extent(xs), extent(zs));
  const fitted = (values: number[]) => {
    const middle = Math.min(...values) + extent(values) / 2;
    return values.map((value) => (50 + (value - middle) * scale).toFixed(1));
  };
  const ys = fitted(zs);
  const places = fitted(xs).map((x, index) => `${x} ${ys[index] ?? ""}`);
  // An arena is a ring round its spawn points.
  const outline = lap
    ? `M${places.join("L")}${lap.closed ? "Z" : ""}`
    : `M50 7a43 43 0 1 0 .1 0M${places.join("h0M")}h0`;
  return { name, layout, metres: lapLength, outline };
}
