// In the desktop game's order, so that players of both agree on who is the red one.
const PAINTS = [
  ...["#e8322a", "#2478f0", "#ffc61a", "#2cb84a", "#a24cf0", "#ff7f1a", "#22d0dc", "#ff6cb4"],
  ...["#f0f0f0", "#a8e02c", "#14907e", "#a4643a", "#8fb0ff", "#a81c50", "#4a44b8", "#666c78"],
];

export const WHITE = "#f4f4f0";
export const BLACK = "#202229";
export const STEEL = "#aab2bd";
export const RED = "#dc3028";

/** The CSS colour of a kart, which is its team's if `team` is not 0. */
export function kartColour(index: number, team: number): string {
  return PAINTS[(team > 0 ? team - 1 : index) % PAINTS.length] ?? WHITE;
}
