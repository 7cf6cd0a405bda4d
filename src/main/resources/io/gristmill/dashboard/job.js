// One job's part of the page.

import { Sparkline } from "./charts.js";
import { bar, cells, clock, count, el, note, percent, table, update } from "./dom.js";
import { ScorePanels } from "./scores.js";

// By custom, population stability indices from these on are a shift and a large one.
const SHIFT = 0.1;
const LARGE_SHIFT = 0.25;

const STATES = {
  WAITING: ["", "no word yet"],
  RUNNING: ["good", "running"],
  FINISHED: ["", "finished"],
  DOWN: ["bad", "not running"],
};

/** What is wrong with a job, as pairs of a tone and a sentence. */
export function troubles({ problem, health, firing }) {
  if (problem) return [["bad", problem]];
  return [
    ...(health.state === "DOWN" ? [["bad", `not heard from since ${clock(health.heard)}`]] : []),
    ...firing.map((alert) => ["bad", alert.message]),
    ...health.drift
      .filter(({ psi }) => psi >= LARGE_SHIFT)
      .map(({ feature, psi }) => ["warn", `${feature} has drifted from its bins (PSI ${psi.toFixed(2)})`]),
  ];
}

export class JobSection {
  constructor(job) {
    this.heading = el("header");
    this.rate = new Trend(job.monitor ? "Predictions a second" : "Rows a second");
    this.lag = new Trend("Lag, in records");
    this.counts = el("section.card.tile.counts");
    this.scores = job.monitor ? new ScorePanels(job) : null;
    this.findings = el(`section.card.half.${job.monitor ? "alerts" : "drift"}`);
    this.rejects = el("section.card.half.rejects");
    const tiles = [this.rate.element, this.lag.element, this.counts];
    const grid = el("div.grid", {}, tiles, this.scores?.elements ?? [], this.findings, this.rejects);
    this.element = el("article.job", {}, this.heading, grid);
  }

  async show(job) {
    const { state, bins, tree, counts, drift, history } = job.health;
    update(this.heading, { name: job.name, monitor: job.monitor, state, bins, tree }, heading);
    this.rate.show(job.health, history, "rate");
    this.lag.show(job.health, history, "lag");
    update(this.counts, counts, countList);
    if (job.monitor) {
      update(this.findings, [...job.firing.toReversed(), ...job.resolved.toReversed()], alertList);
    } else {
      update(this.findings, drift, driftTable);
    }
    update(this.rejects, job.rejects, rejectList);
    await this.scores?.refresh(job.firing[0]?.model);
  }
}

/** A figure, and its last minutes. */
class Trend {
  constructor(title) {
    this.figure = el("b.figure");
    const line = el("div.spark");
    this.line = new Sparkline(line);
    this.element = el("section.card.tile", {}, el("div", {}, el("h4", {}, title), this.figure), line);
  }

  show(now, history, field) {
    this.figure.textContent = count(now[field]);
    // Lag falls at every checkpoint, so the peaks of neighbours are drawn in place of a saw.
    const peak = (sample, index) => Math.max(...history.slice(Math.max(0, index - 2), index + 1).map((near) => near[field]));
    this.line.show(history.map((sample) => sample.time), history.map(peak));
  }
}

function heading({ name, monitor, state, bins, tree }) {
  const [tone, text] = STATES[state];
  const version = (kind, ids) => ids.length > 0 && el("span.version", {}, `${kind} `, el("code", {}, ids.join(", ")));
  return [
    el("h2", {}, name, " ", el("small", {}, monitor ? "monitor" : "feed")),
    el(`span.badge.${tone}`, {}, text),
    version("bins", bins),
    version("tree", tree),
  ];
}

function countList(counts) {
  const pairs = Object.entries(counts)
    .filter(([name, number]) => number > 0 || name === "rejected")
    .sort(([, a], [, b]) => b - a)
    .map(([name, number]) => el("div", {}, el("dt", {}, name.replaceAll("_", " ")), el("dd", {}, count(number))));
  return pairs.length ? el("dl", {}, pairs) : note("Nothing counted yet.");
}

function alertList(alerts) {
  const item = ({ state, time, message }) =>
    el("li", {}, el(`span.badge.${state === "firing" ? "bad" : "good"}`, {}, state), el("span", {}, message), el("time", {}, clock(time)));
  return [el("h3", {}, "Alerts"), alerts.length ? el("ul.log.scroll", {}, alerts.map(item)) : note("None has fired.")];
}

function driftTable(drift) {
  const row = ({ feature, psi, missing, unseen }) => {
    const [tone, word] = psi >= LARGE_SHIFT ? ["bad", "drifted"] : psi >= SHIFT ? ["warn", "shifting"] : ["good", "steady"];
    const index = [bar(psi / (2 * LARGE_SHIFT), tone), psi.toFixed(2)];
    return el("tr", {}, cells(feature, el(`span.badge.${tone}`, {}, word), index, percent(missing), percent(unseen)));
  };
  return [
    el("h3", {}, "Drift ", el("small", {}, "recent rows against those the bins were fitted on")),
    drift.length ? table(["Feature", "State", "PSI", "Missing", "Unseen"], drift.map(row)) : note("It needs bins, and a few hundred rows."),
  ];
}

function rejectList(rejects) {
  const item = ({ time, reason, source, partition, offset, text }) =>
    el(
      "li",
      {},
      el("span", {}, reason),
      el("time", {}, clock(time)),
      el("code", { title: text }, `${source}/${partition}@${offset}  ${text}`),
    );
  return [el("h3", {}, "Latest rejects"), rejects.length ? el("ul.log.scroll", {}, rejects.map(item)) : note("None.")];
}
