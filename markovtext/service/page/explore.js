import { $, call, html, newest, node, percent, svg } from "./common.js";
import { say } from "./words.js";

const K = 8;
const ROW = 44;
const hasCorpus = fetch("health").then((response) => response.json()).then((h) => h.collocations);
let trail = [$("word").value];
let last = null;

function walk(word) {
  trail = [...trail.filter((one) => one !== word), word].slice(-6);
  $("word").value = word;
  const fromPicture = $("neighbours").contains(document.activeElement);
  show().then(() => fromPicture && $("neighbours").querySelector("[role=button]")?.focus());
}

function draw([word, before, after]) {
  const width = $("neighbours").clientWidth;
  const [middle, centre, box] = [width / 2, (K * ROW) / 2 + 26, Math.min(170, width * 0.33)];
  const sides = [["before", before, -1], ["after", after, 1]].flatMap(([side, found, sign]) => {
    const x = middle + sign * (Math.min(middle, 340) - box / 2 - 2);
    const edge = x - (sign * box) / 2;
    const bend = (middle + edge) / 2;
    const shapes = found.suggestions.flatMap(({ word, probability }, at) => {
      const y = 26 + (at + 0.5) * ROW;
      const d = `M${middle} ${centre} C${bend} ${centre} ${bend} ${y} ${edge} ${y}`;
      const thickness = 1 + 11 * (probability / found.suggestions[0].probability);
      const label = [word.slice(0, Math.floor((box - 44) / 16)), svg("tspan", { class: "small", dx: 6 }, percent(probability))];
      return [
        svg("path", { d, class: side, "stroke-width": thickness }),
        node(x, y, box, ROW - 10, label, () => walk(word), { "aria-label": word }),
      ];
    });
    return [svg("text", { x, y: 10, class: "small" }, say(side)), ...shapes];
  });
  const shown = word.slice(0, width < 500 ? 4 : 10);
  $("neighbours").setAttribute("height", K * ROW + 26);
  $("neighbours").replaceChildren(...sides, node(middle, centre, 20 * shown.length + 22, 46, shown, null, { class: "now" }));
}

function sentence(example, { marks }) {
  const characters = [...example];
  const bounds = [0, ...marks.flat().sort((a, b) => a - b), characters.length];
  const parts = bounds.slice(1).map((end, i) => characters.slice(bounds[i], end).join(""));
  return parts.map((part, i) => (i % 2 ? html("mark", {}, part) : part));
}

export const show = newest(
  async () => {
    const text = trail.at(-1);
    return Promise.all([
      text,
      call("suggest", { text, k: K, before: true }),
      call("suggest", { text, k: K, no_complete: true }),
      (await hasCorpus) && call("collocations", { text, k: K, examples: 1 }),
    ]);
  },
  (answer) => {
    draw((last = answer));
    const link = (word) => html("button", { type: "button", class: "quiet", click: () => walk(word) }, word);
    $("trail").replaceChildren(...trail.slice(0, -1).flatMap((word) => [link(word), "›"]));
    const found = answer[3]?.collocations ?? [];
    $("usage").hidden = !found.length;
    $("collocations").replaceChildren(
      ...found.flatMap(({ word, tag, count, examples, sources }) => [
        html("dt", {}, html("button", { click: () => walk(word) }, word), " ", html("small", {}, `${tag} ×${count}`)),
        html("dd", {}, ...(examples.length ? sentence(examples[0], sources[0]) : [])),
      ]),
    );
  },
);

$("word-form").onsubmit = (event) => {
  event.preventDefault();
  if ($("word").value.trim()) walk($("word").value.trim());
};
addEventListener("resize", () => last && !$("explore").hidden && draw(last));
