// What the parts of the page share. Users' text only ever becomes text nodes.
import { ask } from "./suggest.js";

export const $ = (id) => document.getElementById(id);
export const access = { token: "" };
export const percent = (p) => `${(100 * p).toFixed(p < 0.1 ? 1 : 0)}%`;

function made(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

export const html = (name, attributes = {}, ...children) =>
  made(document.createElement(name), attributes, children);
export const svg = (name, attributes = {}, ...children) =>
  made(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

// A box in a picture, which a click or a key presses.
export function node(x, y, width, height, label, press, attributes = {}) {
  const keydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), press());
  const button = press ? { role: "button", tabindex: 0, click: press, keydown } : {};
  return svg(
    "g",
    { ...button, ...attributes },
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 9 }),
    svg("text", { x, y }, ...[label].flat()),
  );
}

export function complain(error) {
  $("problem").hidden = !error;
  $("problem").textContent = error?.message ?? "";
  if (error?.status === 401) $("token").hidden = false;
}

export const call = (endpoint, body) => ask(endpoint, body, access);

// `load` asks and `draw` shows. Of several runs, only the newest is drawn.
export function newest(load, draw) {
  let runs = 0;
  return async () => {
    const mine = ++runs;
    try {
      const answer = await load();
      if (mine === runs) complain(null), draw(answer);
    } catch (error) {
      if (mine === runs) complain(error);
    }
  };
}
