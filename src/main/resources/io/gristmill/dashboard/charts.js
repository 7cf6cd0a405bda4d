import uPlot from "./uplot.js";
import { clock, el, ratio } from "./dom.js";

const COLOURS = 8;
const FONT = "12px system-ui, sans-serif";

/** The lowest F1 axis is this tall, so that noise does not look like a collapse. */
const LEAST_SPAN = 0.1;

const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

export const colourOf = (index) => `var(--line-${index % COLOURS})`;

/** A chart that fills its element, and is made again when its lines or the theme change. */
class Chart {
  constructor(element) {
    this.element = element;
    new ResizeObserver(() => this.plot?.setSize(this.size())).observe(element);
  }

  size() {
    return { width: this.element.clientWidth, height: this.element.clientHeight };
  }

  draw(lines, data, options) {
    const shape = JSON.stringify([lines, theme("--text")]);
    if (shape === this.shape) {
      this.plot.setData(data);
      return;
    }
    this.shape = shape;
    this.plot?.destroy();
    this.plot = new uPlot({ ...this.size(), legend: { show: false }, ...options() }, data, this.element);
  }
}

export class Sparkline extends Chart {
  show(times, values) {
    this.draw([], [times, values], () => ({
      cursor: { show: false },
      padding: [2, 0, 1, 0],
      scales: { x: { time: false }, y: { range: (plot, min, max) => [0, 1.1 * max || 1] } },
      axes: [{ show: false }, { show: false }],
      series: [{}, { stroke: theme("--accent"), fill: `${theme("--accent")}22`, width: 1.5, points: { show: false } }],
    }));
  }
}

/** Each model's F1 over time, inside a band for its interval. */
export class ScoreChart extends Chart {
  constructor(element) {
    super(element);
    this.tip = element.appendChild(el("div.tip", { hidden: "" }));
  }

  show(lines) {
    this.lines = lines;
    const times = [...new Set(lines.flatMap((line) => line.points.map((point) => point.time)))];
    this.times = times.sort((a, b) => a - b);
    this.points = lines.map((line) => new Map(line.points.map((point) => [point.time, point])));
    const columns = this.points.flatMap((byTime) =>
      ["high", "low", "f1"].map((field) => times.map((time) => byTime.get(time)?.[field] ?? null)),
    );
    this.draw(lines.map((line) => line.model), [times, ...columns], () => this.options());
  }

  options() {
    const colours = this.lines.map((line, index) => theme(`--line-${index % COLOURS}`));
    const edge = { width: 0, points: { show: false } };
    const axis = { stroke: theme("--muted"), font: FONT, ticks: { show: false }, grid: { stroke: theme("--rule"), width: 1 } };
    return {
      ms: 1,
      padding: [10, 28, 0, 0],
      cursor: { y: false, points: { show: false }, drag: { x: false } },
      scales: { x: { range: (plot, min, max) => timeRange(min, max) }, y: { range: () => scoreRange(this.lines) } },
      axes: [
        { ...axis, size: 30, space: 110, values: (plot, times, index, space, step) => times.map((time) => tick(time, step)) },
        { ...axis, size: 44, values: (plot, values) => values.map((value) => value.toFixed(2)) },
      ],
      series: [{}, ...colours.flatMap((stroke) => [edge, edge, { stroke, width: 2, points: { size: 4, fill: stroke } }])],
      bands: colours.map((colour, index) => ({ series: [3 * index + 1, 3 * index + 2], fill: `${colour}2b` })),
      hooks: { setCursor: [(plot) => this.describe(plot.cursor)] },
    };
  }

  describe({ idx, left }) {
    const time = this.times[idx];
    this.tip.hidden = time === undefined;
    if (this.tip.hidden) return;
    const rows = this.lines.map((line, index) => {
      const point = this.points[index].get(time);
      const text = point && `${line.model}: ${ratio(point.f1)} (${ratio(point.low)} to ${ratio(point.high)})`;
      return text && el("div", {}, el("span.dot", { style: { background: colourOf(index) } }), text, !point.settled && ", provisional");
    });
    this.tip.replaceChildren(el("b", {}, clock(time)), ...rows.filter(Boolean));
    this.tip.classList.toggle("left", left > this.element.clientWidth / 2);
  }
}

function timeRange(min, max) {
  return min === max ? [min - 30_000, max + 30_000] : [min, max];
}

/** Fits the scores and their usual interval; one nearly empty window must not flatten the rest. */
function scoreRange(lines) {
  const points = lines.flatMap((line) => line.points).filter((point) => point.f1 != null);
  if (points.length === 0) return [0, 1];
  const scores = points.map((point) => point.f1);
  const [min, max] = [Math.min(...scores), Math.max(...scores)];
  const widths = points.map((point) => point.high - point.low).sort((a, b) => a - b);
  const margin = Math.max(widths[widths.length >> 1], (LEAST_SPAN - (max - min)) / 2);
  return [Math.max(0, min - margin), Math.min(1, max + margin)];
}

function tick(time, step) {
  const day = { month: "short", day: "numeric" };
  const minute = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  const formats = [
    [86_400_000, day],
    [3 * 3_600_000, { ...day, ...minute }],
    [60_000, minute],
    [0, { ...minute, second: "2-digit" }],
  ];
  return new Date(time).toLocaleString([], formats.find(([least]) => step >= least)[1]);
}
