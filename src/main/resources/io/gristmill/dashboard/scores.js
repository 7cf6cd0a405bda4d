// A monitor's scores: the chart, the models, and the chosen model's types and errors.

import { colourOf, ScoreChart } from "./charts.js";
import { bar, cells, clock, count, el, note, percent, ratio, table, update } from "./dom.js";

const ERRORS = [
  ["wrong_type", "Wrong type", "the right span, with another type"],
  ["wrong_boundary", "Wrong boundary", "the spans only overlap"],
  ["missed", "Missed", "a gold chunk with no prediction"],
  ["spurious", "Spurious", "a prediction with no gold chunk"],
];

export class ScorePanels {
  constructor(job) {
    this.job = job;
    this.window = job.windows[0];
    this.model = "";
    this.shown = "";
    this.requests = 0;
    this.tabs = el("div.tabs", { role: "group", "aria-label": "Window" });
    const plot = el("div.chart", { role: "img", "aria-label": "F1 over time for each model" });
    this.chart = new ScoreChart(plot);
    this.models = el("section.card.narrow.models");
    this.types = el("section.card.wide.types");
    this.errors = el("section.card.narrow.errors");
    const heading = el("h3", {}, "F1 over time ", el("small", {}, "with its 95% interval"));
    const card = el("section.card.wide", {}, el("header", {}, heading, this.tabs), plot);
    this.elements = [card, this.models, this.types, this.errors];
  }

  /** Shows the model that the user chose, or else one in trouble, or else the one shown before. */
  async refresh(troubled) {
    const request = ++this.requests;
    const model = this.model || troubled || this.shown;
    const query = new URLSearchParams({ job: this.job.name, window: this.window, model });
    const response = await fetch(`api/scores?${query}`);
    const { models, series, chosen } = await response.json();
    if (request !== this.requests) return;
    this.shown = chosen?.model ?? "";
    this.chart.show(series);
    const charted = series.map((line) => line.model);
    update(this.tabs, this.window, () => this.job.windows.map((name) => this.tab(name)));
    update(this.models, [models, charted, chosen?.model], () => this.modelTable(models, charted, chosen));
    update(this.types, chosen, typeTable);
    update(this.errors, chosen, errorBars);
  }

  choose(choice) {
    Object.assign(this, choice);
    // The page's next refresh reports a failure.
    this.refresh().catch(() => {});
  }

  tab(name) {
    const attributes = { "aria-pressed": name === this.window, "data-key": name };
    return el("button", { ...attributes, onclick: () => this.choose({ window: name }) }, name);
  }

  modelTable(models, charted, chosen) {
    const newestStart = Math.max(...models.map((score) => Date.parse(score.start)));
    const rows = models.map((score) => {
      const old = Date.parse(score.end) < newestStart && el("small.old", {}, `last scored ${clock(score.end)}`);
      const index = charted.indexOf(score.model);
      const dot = el("span.dot", { style: { background: index < 0 ? "" : colourOf(index) } });
      const isChosen = score.model === chosen?.model;
      const button = el("button", { "aria-pressed": isChosen, "data-key": score.model }, dot, score.model, old);
      return el(
        isChosen ? "tr.chosen" : "tr",
        { onclick: () => this.choose({ model: score.model }) },
        cells(button, el("b", {}, ratio(score.f1)), score.f1_interval?.map(ratio).join("–") ?? "–", count(score.gold)),
      );
    });
    return [
      el("h3", {}, "Models ", el("small", {}, "choose one for its details")),
      rows.length ? table(["Model", "F1", "Interval", "Gold"], rows) : note("No scores yet."),
    ];
  }
}

function typeTable(score) {
  if (!score) return [el("h3", {}, "Types"), note("No scores yet.")];
  const row = (name, tally, style = "tr") =>
    el(
      style,
      {},
      cells(name, [bar(tally.f1), ratio(tally.f1)], ratio(tally.precision), ratio(tally.recall)),
      cells(count(tally.gold), count(tally.predicted), count(tally.correct)),
    );
  const rows = Object.entries(score.types ?? {}).map(([name, tally]) => row(name, tally));
  const span = score.end ? `the ${score.window} to ${clock(score.end)}` : "since the start";
  return [
    el("h3", {}, `Types of ${score.model} `, el("small", {}, span, score.end && !score.final && ", provisional")),
    table(["Type", "F1", "Precision", "Recall", "Gold", "Predicted", "Correct"], [...rows, row("All", score, "tr.sum")]),
    note(`Macro F1 ${ratio(score.macro_f1)} · weighted F1 ${ratio(score.weighted_f1)} · token accuracy ${percent(score.accuracy)}`),
  ];
}

function errorBars(score) {
  if (!score) return [el("h3", {}, "Errors"), note("No scores yet.")];
  const numbers = ERRORS.map(([key]) => score.errors?.[key] ?? 0);
  const all = numbers.reduce((a, b) => a + b);
  return [
    el("h3", {}, `Errors of ${score.model}`),
    ...ERRORS.map(([, name, meaning], index) =>
      el(
        "div.error",
        {},
        el("span", {}, name, " ", el("small", {}, meaning)),
        el("b", {}, count(numbers[index])),
        bar(numbers[index] / all),
      ),
    ),
  ];
}
