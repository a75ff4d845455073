import {$, button, fill, html, notice, place, progress, svg, tag} from "./dom.js";
import {Passage, unpack} from "./passage.js";
import {ask, inTurn} from "./server.js";
import {say} from "./words.js";

let view;
const history = [];

function show(answer) {
  view = answer;
  render();
}

export const load = async (position = "next") => show(await ask("GET", `check/${position}`));
const step = action => inTurn(action, () => load(view.position));
const go = by => step(() => load(Math.min(Math.max(view.position + by, 0), view.total - 1)));

const mark = correct => step(async () => {
  const {position, correct: previous} = view;
  await ask("PUT", `check/${position}`, {correct, previous});
  history.push({position, correct: previous, previous: correct});
  await load(`next?after=${position}`);
});

const undo = () => inTurn(async () => {
  if (!history.length) return;
  const {position, ...change} = history.at(-1);
  const answer = await ask("PUT", `check/${position}`, change);
  history.pop();
  show(answer);
}, () => load(history.pop().position));

const percent = share => `${(100 * share).toFixed(1)}%`;

function estimate(name, {right, checked, precision, low, high}) {
  const line = (from, to, kind) => svg("line", {x1: percent(from), x2: percent(to), y1: 7, y2: 7, class: kind});
  const cells = [`${right}`, `${checked}`, ...(checked ? [html("b", {}, percent(precision)), `${percent(low)} – ${percent(high)}`] : ["—", "—"])];
  return html("tr", {}, html("td", {}, name), cells.map(cell => html("td", {class: "number"}, cell)),
    html("td", {}, svg("svg", {class: "interval"}, line(0, 1, "track"),
      checked && [line(low, high, "range"), svg("circle", {cx: percent(precision), cy: 7, r: 5})])));
}

export function render() {
  if (!view) return fill($("#check-tab"), notice(say("startCheck"), "rdr serve --check results.jsonl"));
  const passage = new Passage(unpack(view.document)), {overall, labels} = view.result;
  const verdict = (correct, word, key) =>
    button(say(word), key, () => mark(correct), {class: word, "aria-pressed": `${view.correct === correct}`});
  fill($("#check-tab"),
    progress("checkedCount", overall.checked, view.total, view.file,
      button(say("undo"), "Z", undo, {disabled: !history.length}),
      button(say("previous"), "←", () => go(-1), {disabled: view.position == 0}),
      button(say("next"), "→", () => go(1), {disabled: view.position == view.total - 1})),
    overall.checked == view.total && notice(say("allChecked")),
    html("div", {class: "card editor"},
      html("div", {class: "tools soft"}, place(view)),
      passage.element,
      html("div", {class: "tools question"}, html("span", {class: "soft"}, say("question")),
        html("span", {class: "claim", lang: "zh"}, html("b", {}, view.subject), tag(view.label), html("b", {}, view.object)),
        html("span", {class: "push"}, verdict(true, "right", "Y"), " ", verdict(false, "wrong", "N")))),
    html("div", {class: "card"}, html("table", {id: "estimates"},
      html("tr", {}, html("th", {}, say("relation")),
        ["right", "checked", "precision", "interval"].map(word => html("th", {class: "number"}, say(word))), html("th")),
      Object.entries(labels).map(([label, counts]) => estimate(tag(label), counts)), estimate(say("all"), overall))));
  Passage.draw([passage]);
}

export const keys = () =>
  view ? {Y: () => mark(true), N: () => mark(false), Z: undo, ARROWLEFT: () => go(-1), ARROWRIGHT: () => go(1)} : {};
