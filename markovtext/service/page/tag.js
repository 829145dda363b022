import { $, call, complain, html, newest, percent } from "./common.js";
import { language, say } from "./words.js";

const HUES = { n: 210, v: 5, a: 130, d: 75, r: 280, m: 45, q: 45, t: 180, p: 320, c: 320, u: 30 };
const text = () => $("tag-text").value;

function token({ word, tag, name, english, confidence }) {
  const label = (language.english ? english : name) ?? "";
  const element = html(
    "span",
    { class: ["w", "PUNCT"].includes(tag) ? "token mark" : "token" },
    word,
    html("small", {}, `${tag} ${label}`),
    html("small", {}, percent(confidence)),
  );
  element.style.setProperty("--hue", HUES[tag[0].toLowerCase()] ?? (tag.codePointAt(0) * 47) % 360);
  return element;
}

export const show = newest(
  () =>
    Promise.all([
      call("tag", { text: text(), confidence: true, explain: true }),
      call("entities", { text: text() }).catch(() => ({ entities: [] })), // not every tag set has names
    ]),
  ([{ tokens }, { entities }]) => {
    const shown = [];
    for (const one of tokens) {
      const entity = entities.find(({ start, end }) => start <= one.start && one.start < end);
      if (entity?.start === one.start) {
        shown.push(html("span", { class: "entity" }, html("b", {}, say(entity.type))));
      }
      if (entity) shown.at(-1).append(token(one));
      else shown.push(token(one));
    }
    $("tokens").replaceChildren(...shown);
  },
);

$("tag-text").oninput = (event) => event.isComposing || show();
$("tag-text").addEventListener("compositionend", show);
for (const format of ["csv", "conllu"]) {
  $(format).onclick = () =>
    call("tag", { text: text(), format, confidence: true }).then(({ written }) => {
      const href = URL.createObjectURL(new Blob([written]));
      html("a", { href, download: `tagged.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 10_000);
    }, complain);
}
