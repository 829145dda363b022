import { $, access, call, complain, html, percent } from "./common.js";
import { attach } from "./suggest.js";
import { say } from "./words.js";

const box = $("editor");
const editor = attach(box, {
  k: 6,
  get token() {
    return access.token;
  },
  onError: complain,
  onCandidates(found) {
    if (found.length) complain(null);
    const button = (one, at) =>
      html(
        "button",
        { click: () => editor.take(at), mousedown: (event) => event.preventDefault() },
        html("kbd", {}, `${at + 1}`),
        html("span", {}, one.label),
        html("small", {}, one.probability === undefined ? "…" : percent(one.probability)),
      );
    $("candidates").replaceChildren(...found.map((one, at) => html("li", {}, button(one, at))));
  },
});

// The answer replaces the text, unless the user has gone on typing.
async function rewrite(endpoint, textOf) {
  const text = box.value;
  try {
    const written = textOf(await call(endpoint, { text }));
    if (box.value !== text) return;
    box.select();
    editor.insert(written);
  } catch (error) {
    complain(error);
  }
}

$("finish").onclick = () => rewrite("generate", (answer) => answer.text);
$("fill").onclick = () =>
  rewrite("fill", ({ fillings }) => {
    if (!fillings.length) throw new Error(say("noBlank"));
    return fillings[0].text;
  });
$("pinyin").onchange = () => ((editor.pinyin = $("pinyin").checked), box.focus());

export const show = editor.refresh;
