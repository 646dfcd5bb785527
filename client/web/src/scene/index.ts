export { kartColour } from "./colours.js";
export { Minimap } from "./minimap.js";
export { type Ghost, RaceView, type RaceViewOptions } from "./race-view.js";
