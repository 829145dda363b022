// The service works out the tables. This shows them a cell at a time, with each cell's sum.
import { $, call, html, newest, node, svg } from "./common.js";
import { say } from "./words.js";

const OBSERVED = { weather: "walk shop clean", health: "normal cold dizzy", boxes: "红 白 红" };
const examples = await fetch("examples.json").then((response) => response.json());
const number = (value) => `${+value.toPrecision(4)}`;
const namesIn = (id) => $(id).value.split(/[\s,，]+/).filter(Boolean).slice(0, 8);
let model; // as it is being edited
let solved; // the model that the service last accepted, with its tables
let done = 0; // the cell that is being explained; one past the last is the answer

function pick() {
  model = structuredClone(examples[$("example").value]);
  $("states").value = model.states.join(" ");
  $("symbols").value = model.symbols.join(" ");
  $("observations").value = OBSERVED[$("example").value];
  done = 0;
}

// A table whose size changes starts afresh, with even rows.
function rename() {
  const [states, symbols] = [namesIn("states"), namesIn("symbols")];
  const fitted = (row, size) => (row?.length === size ? row : Array(size).fill(1 / size));
  model = {
    states,
    symbols,
    start: fitted(model.start, states.length),
    transition: states.map((_, i) => fitted(model.transition[i], states.length)),
    emission: states.map((_, i) => fitted(model.emission[i], symbols.length)),
  };
  show();
}

function table(key, columns, names, rows) {
  const cell = (row, i, j) => {
    const input = ({ target }) => {
      const [top, bottom = 1] = target.value.split("/");
      row[j] = top / bottom;
      solve();
    };
    const label = `${say(key)} ${names[i]} ${columns[j]}`;
    return html("td", {}, html("input", { value: number(row[j] || 0), "aria-label": label, input }));
  };
  return html(
    "table",
    {},
    html("caption", {}, say(key)),
    html("tr", {}, html("th"), ...columns.map((name) => html("th", {}, name))),
    ...rows.map((row, i) => html("tr", {}, html("th", {}, names[i]), ...row.map((_, j) => cell(row, i, j)))),
  );
}

function working(cells, t, j) {
  const { states, symbols, start, transition, emission, observed, path } = solved;
  const forward = $("algorithm").value === "alpha";
  const combined = (terms) => (forward ? `(${terms.join(" + ")})` : `max(${terms.join(", ")})`);
  if (t === cells.length) {
    const last = cells.at(-1);
    if (forward) return `P = ${last.map(number).join(" + ")} = ${number(last.reduce((a, b) => a + b))}`;
    return `${say("bestPath")}: ${path.join(" → ")}, P = ${combined(last.map(number))} = ${number(Math.max(...last))}`;
  }
  const terms = cells[t - 1]?.map((value, i) => `${number(value)} × ${number(transition[i][j])}`);
  const emitted = number(emission[j][symbols.indexOf(observed[t])]);
  const sum = `${t ? combined(terms) : number(start[j])} × ${emitted} = ${number(cells[t][j])}`;
  const pointer = !forward && t ? `;  ψ = ${solved.psi[t][j]}` : "";
  return `${forward ? "α" : "δ"}(${t + 1}, ${states[j]}) = ${sum}${pointer}`;
}

function draw() {
  const cells = solved?.[$("algorithm").value];
  if (!cells) {
    $("trellis").replaceChildren();
    $("working").textContent = solved ? say("impossible") : "";
    return;
  }
  const { states, observed, path, psi } = solved;
  const [size, viterbi] = [states.length, $("algorithm").value === "delta"];
  const end = cells.length * size;
  done = Math.max(0, Math.min(done, end));
  const room = $("trellis").parentElement.clientWidth - 62;
  const gap = Math.max(88, Math.min(190, room / cells.length));
  const [x, y] = [(t) => 62 + (t + 0.5) * gap, (j) => 52 + 58 * j];
  const [lines, boxes] = [[], []];
  cells.forEach((row, t) => {
    boxes.push(svg("text", { x: x(t), y: 12 }, observed[t]));
    row.forEach((value, j) => {
      const at = t * size + j;
      const onPath = viterbi && done === end && path[t] === states[j];
      for (let i = 0; t && i < size; i++) {
        const chosen = viterbi && at <= done && psi[t][j] === states[i];
        const kind = chosen && (at === done || onPath) ? "best" : chosen || at === done ? "used" : "";
        lines.push(svg("line", { x1: x(t - 1) + 36, y1: y(i), x2: x(t) - 36, y2: y(j), class: kind }));
      }
      const marked = at === done || onPath || (!viterbi && done === end && t === cells.length - 1);
      const label = at <= done ? number(value) : "?";
      boxes.push(node(x(t), y(j), 74, 32, label, () => go(at), { class: marked ? "now" : "" }));
    });
  });
  const labels = states.map((name, j) => svg("text", { x: 30, y: y(j), class: "small" }, name.slice(0, 8)));
  const focused = [...$("trellis").children].indexOf(document.activeElement);
  $("trellis").setAttribute("width", 62 + gap * cells.length);
  $("trellis").setAttribute("height", y(size) - 36);
  $("trellis").replaceChildren(...lines, ...labels, ...boxes);
  $("trellis").children[focused]?.focus();
  $("working").textContent = working(cells, Math.floor(done / size), done % size);
}

function go(cell) {
  done = cell;
  draw();
}

const solve = newest(
  async () => {
    const asked = structuredClone(model);
    solved = null;
    draw();
    const answer = await call("hmm", { ...asked, text: $("observations").value });
    return { ...answer, ...asked, observed: answer.symbols };
  },
  (answer) => ((solved = answer), draw()),
);

export function show() {
  const { states, symbols } = model;
  $("tables").replaceChildren(
    table("start", states, [""], [model.start]),
    table("transition", states, states, model.transition),
    table("emission", symbols, states, model.emission),
  );
  solve();
}

$("example").append(...Object.keys(examples).map((name) => html("option", {}, name)));
$("example").onchange = () => (pick(), show());
$("states").onchange = $("symbols").onchange = rename;
$("observations").oninput = (event) => event.isComposing || solve();
$("observations").addEventListener("compositionend", solve);
$("algorithm").onchange = () => go(0);
$("back").onclick = () => go(done - 1);
$("step").onclick = () => go(done + 1);
$("all").onclick = () => go(Infinity);
pick();
