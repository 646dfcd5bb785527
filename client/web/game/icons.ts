import type { Kind, Look } from "kartstep";
import { svg } from "./dom.js";

const circle = (x: number, y: number, radius: number) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;

/** In a square of side 24: the part in the kind's colour, and the part in white. */
const shapes: Record<Look, [string, string]> = {
  box: ["M12 2l9 5v10l-9 5-9-5V7z", "M12 2l9 5-9 5-9-5z"],
  balloon: ["M12 2c10 0 9 13 1 17l1 3h-4l1-3C3 15 2 2 12 2z", circle(9.5, 7, 1.6)],
  banana: ["M17 2h3v3c3 12-8 20-18 14v-2c9 1 15-4 15-12z", ""],
  boost: ["M12 2l9 8v5l-9-7-9 7v-5z", "M12 11l9 7v4l-9-6-9 6v-4z"],
  slick: ["M12 2c3 6 7 9 7 13a7 7 0 0 1-14 0c0-4 4-7 7-13z", circle(9.5, 15, 1.7)],
  missile: ["M22 2c0 6-3 9-7 12l-1 6-10-10 6-1c3-4 6-7 12-7z", `M6 14l4 4-8 4z${circle(16, 8, 2)}`],
  disc: ["M2 10c0-7 20-7 20 0v4c0 7-20 7-20 0z", "M6 10c0-3.5 12-3.5 12 0s-12 3.5-12 0z"],
  bomb: [circle(11, 14, 8), `M15 6l3-4 3 2-3 4z${circle(8, 11, 1.7)}`],
  mine: ["M12 1l3 5 5-2-2 5 5 3-5 3 2 5-5-2-3 5-3-5-5 2 2-5-5-3 5-3-2-5 5 2z", circle(12, 12, 2.6)],
  bubble: [circle(12, 12, 10), "M5 12a7 7 0 0 1 7-7v2a5 5 0 0 0-5 5z"],
  shield: ["M12 2l9 3c0 9-3 14-9 17C6 19 3 14 3 5z", "M12 5.5l6 2c0 5-2 9-6 11z"],
  magnet: ["M3 3h6v10a3 3 0 0 0 6 0V3h6v10a9 9 0 0 1-18 0z", "M3 3h6v4H3zm12 0h6v4h-6z"],
  bolt: ["M15 1 4 14h7l-2 9L20 10h-7z", ""],
  ball: [circle(12, 12, 9), circle(9, 9, 2.2)],
  pillar: ["M7 5h10v16H7z", "M5 2h14v4H5z"],
  ring: [circle(12, 12, 10) + circle(12, 12, 5.5), ""],
};

export type Icon = Pick<Kind, "look" | "colour">;

export function iconOf({ look, colour }: Icon): SVGElement {
  const [body, detail] = shapes[look];
  const icon = svg(
    "0 0 24 24",
    { d: body, fill: `#${colour.toString(16).padStart(6, "0")}` },
    { d: detail, fill: "#fff" },
  );
  icon.classList.add("icon");
  return icon;
}
