// Builds elements. Strings only ever become text nodes, so no name in the data can be markup.

/** An element from "tag.class.class", its attributes and its children. */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const { style = {}, onclick = null, ...plain } = attributes;
  Object.assign(element.style, style);
  element.onclick = onclick;
  for (const [key, value] of Object.entries(plain)) {
    element.setAttribute(key, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const shown = new WeakMap();

/** Refills an element, unless its data is unchanged; so selected text and the focus survive. */
export function update(element, data, render) {
  const signature = JSON.stringify(data);
  if (shown.get(element) === signature) return;
  shown.set(element, signature);
  const focus = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const scroll = element.querySelector(".scroll");
  const position = scroll && [scroll.scrollLeft, scroll.scrollTop];
  element.replaceChildren(...[render(data)].flat().filter(Boolean));
  if (position) element.querySelector(".scroll")?.scrollTo(...position);
  if (focus) element.querySelector(`[data-key="${CSS.escape(focus)}"]`)?.focus({ preventScroll: true });
}

export function table(headings, rows) {
  const head = el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)));
  return el("div.scroll", {}, el("table", {}, el("thead", {}, head), el("tbody", {}, rows)));
}

export const cells = (...values) => values.map((value) => el("td", {}, value));

export const note = (text) => el("p.note", {}, text);

/** A bar filled to a share from 0 to 1. */
export function bar(share, tone = "") {
  const width = `${100 * Math.min(1, share || 0)}%`;
  return el("span.bar", {}, el(`span.${tone}`, { style: { width } }));
}

export const count = (number) => Math.round(number ?? 0).toLocaleString("en-US");

export const ratio = (number) => (number == null ? "–" : number.toFixed(3));

export const percent = (share) => (share == null ? "–" : `${(100 * share).toFixed(1)}%`);

export function clock(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "medium", hourCycle: "h23" });
}
