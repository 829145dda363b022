// The tabs and the language. Each part exports `show`, which draws it afresh.
import { $, access } from "./common.js";
import * as explore from "./explore.js";
import * as hmm from "./hmm.js";
import * as tag from "./tag.js";
import { language, say } from "./words.js";
import * as write from "./write.js";

const parts = { write, tag, explore, hmm };
const names = Object.keys(parts);

function show() {
  const current = names.find((name) => location.hash === `#/${name}`) ?? "write";
  document.documentElement.lang = language.english ? "en" : "zh-CN";
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = say(element.dataset.say);
  }
  for (const name of names) {
    $(name).hidden = name !== current;
    $(`tab-${name}`).setAttribute("aria-selected", name === current);
    $(`tab-${name}`).tabIndex = name === current ? 0 : -1;
  }
  parts[current].show();
}

names.forEach((name, at) => {
  $(`tab-${name}`).onclick = () => (location.hash = `/${name}`);
  $(`tab-${name}`).onkeydown = ({ key }) => {
    const move = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const next = move && $(`tab-${names.at((at + move) % names.length)}`);
    if (next) next.focus(), next.click();
  };
});
$("language").onclick = () => ((language.english = !language.english), show());
$("token").onsubmit = (event) => {
  event.preventDefault();
  access.token = $("token-text").value.trim();
  $("token").hidden = true;
  show();
};
addEventListener("hashchange", show);
show();
