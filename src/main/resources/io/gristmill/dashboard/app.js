// Asks for the jobs' state every second, and keeps the page in step with it.

import { el, update } from "./dom.js";
import { JobSection, troubles } from "./job.js";

const PERIOD_MILLIS = 1000;
const MOST_TROUBLES = 6;

let sections = [];
let layout = "";

async function refresh() {
  const response = await fetch("api/jobs", { signal: AbortSignal.timeout(10 * PERIOD_MILLIS) });
  const jobs = await response.json();
  const wanted = JSON.stringify(jobs.map((job) => [job.name, job.windows]));
  if (layout !== wanted) {
    layout = wanted;
    sections = jobs.map((job) => new JobSection(job));
    document.getElementById("jobs").replaceChildren(...sections.map((section) => section.element));
  }
  showTroubles(jobs.flatMap((job) => troubles(job).map((trouble) => [job.name, ...trouble])));
  await Promise.all(jobs.map((job, index) => sections[index].show(job)));
}

function showTroubles(all) {
  document.title = all.length ? `(${all.length}) Gristmill` : "Gristmill";
  const more = all.length - MOST_TROUBLES;
  update(document.getElementById("attention"), all, () => [
    ...all.slice(0, MOST_TROUBLES).map(([job, tone, text]) => el(`li.${tone}`, {}, el("b", {}, job), " ", text)),
    more > 0 && el("li", {}, `and ${more} more`),
  ]);
}

function showLink(live) {
  const link = document.getElementById("link");
  link.textContent = live ? "live" : "no answer; what you see is old";
  link.className = `badge ${live ? "good" : "bad"}`;
  document.body.classList.toggle("stale", !live);
}

async function keepRefreshing() {
  try {
    await refresh();
    showLink(true);
  } catch (error) {
    console.error(error);
    showLink(false);
  }
  setTimeout(keepRefreshing, PERIOD_MILLIS);
}

keepRefreshing();
