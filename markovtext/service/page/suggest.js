// Suggestions for any <textarea> or <input>: the best one in grey, which Tab takes.
//
//   import { attach } from "http://127.0.0.1:8000/suggest.js";
//   attach(document.querySelector("textarea"));
//
// Options: k; token; url, the service's address; onCandidates(list); onError(error).

const PINYIN = /[a-zü][a-zü']{0,119}$/;
const HISTORY = 1000;
const COPIED = `font letterSpacing lineHeight padding borderWidth boxSizing textIndent textAlign
  tabSize wordSpacing direction`.split(/\s+/);

export async function ask(endpoint, body, { url = import.meta.url, token } = {}) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const address = new URL(`v1/${endpoint}`, url);
  const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(body) });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export function attach(box, options = {}) {
  const { k = 5, onCandidates = () => {}, onError = () => {} } = options;
  const ghost = ghostOf(box);
  const listening = new AbortController();
  let candidates = []; // each is {label, text, replaces, probability}
  let asked = 0; // an answer counts only if nothing was asked after it
  let answered = Promise.resolve();
  let keys = Promise.resolve();
  let waiting = 0;
  let composing = false;
  let pinyin = false;

  const before = () => box.value.slice(0, box.selectionStart);
  const typedPinyin = () => (pinyin && before().match(PINYIN)?.[0]) || "";

  function show(found) {
    candidates = found;
    ghost.show(found[0] && !found[0].replaces ? found[0].text : "");
    onCandidates(found);
  }

  async function lookUp(text, typed) {
    if (!typed) {
      const { suggestions } = await ask("suggest", { text, k }, options);
      return suggestions.map((s) => ({ ...s, label: s.word, text: s.append, replaces: 0 }));
    }
    const context = text.slice(0, -typed.length);
    const answer = await ask("pinyin", { text: typed, context, k, first_words: true }, options);
    const whole = answer.conversions.map((c) => ({ ...c, label: c.text }));
    const first = answer.first_words
      .filter((f) => f.rest)
      .map((f) => ({ label: f.word, text: f.word + f.rest.replaceAll(" ", "'") }));
    return [...whole.slice(0, 2), ...first, ...whole.slice(2)]
      .filter((one, at, all) => all.findIndex((other) => other.label === one.label) === at)
      .slice(0, k)
      .map((one) => ({ ...one, replaces: typed.length }));
  }

  function refresh() {
    const mine = ++asked;
    candidates = []; // those of the text before must not be taken
    ghost.show("");
    if (composing || box.selectionStart !== box.selectionEnd) return show([]);
    answered = lookUp(before().slice(-HISTORY), typedPinyin()).then(
      (found) => mine === asked && show(found),
      (error) => mine === asked && (show([]), onError(error)),
    );
  }

  function insert(text, replaces = 0) {
    box.focus();
    box.setSelectionRange(box.selectionStart - replaces, box.selectionEnd);
    // execCommand keeps the browser's undo, which setRangeText does not.
    if (!document.execCommand("insertText", false, text)) {
      box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

  function take(number) {
    const one = candidates[number];
    if (one) insert(one.text, one.replaces);
    return Boolean(one);
  }

  // Keys that choose wait for the answer, and the keys after them wait their turn.
  async function pressInPinyin(key) {
    if (!/[ 1-9]/.test(key) || !typedPinyin()) return insert(key);
    await answered;
    if (!take(key === " " ? 0 : key - 1)) insert(key);
  }

  function pressed(event) {
    if (composing || event.isComposing || event.keyCode === 229) return;
    if (event.ctrlKey || event.metaKey) return;
    const digit = event.code.match(/^Digit([1-9])$/)?.[1];
    if (event.key === "Escape") {
      asked++;
      show([]); // so that Tab leaves the box again
    } else if (event.altKey || event.key === "Tab") {
      const number = event.altKey ? digit - 1 : event.shiftKey ? -1 : 0;
      if (take(number)) event.preventDefault();
    } else if (event.key.length === 1 && (waiting || (typedPinyin() && /[ 1-9]/.test(event.key)))) {
      event.preventDefault();
      waiting++;
      keys = keys.then(() => pressInPinyin(event.key)).finally(() => waiting--);
    }
  }

  const on = (name, act) => box.addEventListener(name, act, { signal: listening.signal });
  on("compositionstart", () => ((composing = true), refresh()));
  on("compositionend", () => ((composing = false), refresh()));
  on("keydown", pressed);
  on("keyup", (event) => /^(Arrow|Home|End|Page)/.test(event.key) && refresh());
  for (const name of ["input", "click"]) on(name, refresh);
  for (const name of ["scroll", "blur"]) on(name, () => ghost.show(""));

  return {
    take,
    insert,
    refresh,
    set pinyin(wanted) {
      pinyin = wanted;
      refresh();
    },
    detach() {
      asked++;
      listening.abort();
      ghost.remove();
    },
  };
}

// A see-through copy of the box, laid over it, in which only the continuation shows.
function ghostOf(box) {
  const mirror = document.createElement("div");
  const grey = document.createElement("span");
  mirror.setAttribute("aria-hidden", "true");
  grey.className = "markovtext-ghost";
  grey.style.color = "#8f8a82";
  box.after(mirror);
  return {
    remove: () => mirror.remove(),
    show(text) {
      grey.textContent = box.selectionStart === box.value.length ? text : "";
      mirror.replaceChildren(text ? box.value : "", grey);
      const style = getComputedStyle(box);
      for (const name of COPIED) mirror.style[name] = style[name];
      Object.assign(mirror.style, {
        position: "absolute",
        left: `${box.offsetLeft}px`,
        top: `${box.offsetTop}px`,
        width: text ? `${box.clientWidth + 2 * box.clientLeft}px` : 0,
        height: `${box.offsetHeight}px`,
        visibility: text ? "visible" : "hidden",
        boxSizing: "border-box",
        borderStyle: "solid",
        borderColor: "transparent",
        color: "transparent",
        overflow: "hidden",
        overflowWrap: "break-word",
        whiteSpace: box.tagName === "INPUT" ? "pre" : "pre-wrap",
        pointerEvents: "none",
      });
      mirror.scrollTo(box.scrollLeft, box.scrollTop);
    },
  };
}
