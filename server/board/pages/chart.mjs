/** @import { Time } from "./api.mjs" */
/** @import { Child } from "./parts.mjs" */
import { queryText } from "./api.mjs";
import { clock, date, fill } from "./parts.mjs";

const HEIGHT = 190;
const MARGIN = { left: 62, right: 10, top: 12, bottom: 26 };
const DAY_MS = 86_400_000;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
function draw(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Round numbers of seconds that enclose the two. @param {number} low @param {number} high */
function gridLines(low, high) {
  const least = Math.max((high - low) / 4, high === low ? 0.5 : 0.001);
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= least) ?? 10);
  const first = Math.ceil(low / step) - 1;
  return Array.from({ length: Math.floor(high / step) - first + 2 }, (_, index) => (first + index) * step);
}

/** The record as a stair that goes down to now. @param {Time[]} records The latest first. @param {number} width Pixels. */
export function recordChart(records, width) {
  const seconds = records.map((record) => record.time_s);
  const dates = records.map((record) => record.raced_at_ms);
  const lines = gridLines(Math.min(...seconds), Math.max(...seconds));
  const [low, high] = [Math.min(...lines), Math.max(...lines)];
  const [start, end] = [Math.min(...dates), Math.max(...dates, Date.now()) + 1];
  const [right, floor] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (/** @type {number} */ at) =>
    MARGIN.left + ((at - start) / (end - start)) * (right - MARGIN.left);
  const y = (/** @type {number} */ time) => floor - ((time - low) / (high - low)) * (floor - MARGIN.top);
  const stairs = records
    .toReversed()
    .map(({ raced_at_ms, time_s }, index) =>
      index === 0 ? `M${x(raced_at_ms)} ${y(time_s)}` : `H${x(raced_at_ms)}V${y(time_s)}`,
    );
  return draw(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${HEIGHT}`, "aria-label": "The record over time" },
    ...lines.flatMap((time) => [
      draw("line", { x1: MARGIN.left, x2: right, y1: y(time), y2: y(time) }),
      draw("text", { x: MARGIN.left - 8, y: y(time) + 4, "text-anchor": "end" }, clock(time)),
    ]),
    draw("text", { x: MARGIN.left, y: HEIGHT - 6 }, date(start, end - start < 2 * DAY_MS)),
    draw("text", { x: right, y: HEIGHT - 6, "text-anchor": "end" }, "Now"),
    draw("path", { d: `${stairs.join("")}H${right}` }),
    ...records.map(({ run, name, time_s, raced_at_ms }) =>
      draw(
        "a",
        { href: queryText({ run }) },
        draw(
          "circle",
          { cx: x(raced_at_ms), cy: y(time_s), r: 4 },
          draw("title", {}, `${clock(time_s)}, ${name}`),
        ),
      ),
    ),
  );
}
