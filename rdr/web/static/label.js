import {$, button, fill, html, notice, place, progress} from "./dom.js";
import {Passage, contains, pack, unpack} from "./passage.js";
import {ask, inTurn} from "./server.js";
import {nameOf, say} from "./words.js";

const NONE = "no-relation";
const ENTITY_KEYS = new Map([["nr", "P"], ["nt", "O"], ["ns", "L"], ["nz", "N"]]);

// `view` is what the server last confirmed. Nothing is shown as done before it is on disk.
let view, doc, pairs, passage, picked, cursor = 0;
const history = [];

function show(answer) {
  const before = answer.position == view?.position ? pairs[cursor] : null;
  if (answer.position != view?.position) scrollTo(0, 0);
  view = answer;
  doc = unpack(view.document);
  pairs = view.pairs.map(pair => ({...pair, subject: doc.entities[pair.subject], object: doc.entities[pair.object]}));
  const isBefore = pair => ["subject", "object"].every(end => pair[end].start == before?.[end].start && pair[end].end == before[end].end);
  cursor = Math.max(0, pairs.findIndex(isBefore));
  picked = null;
  render();
}

export const load = async (position = "next") => show(await ask("GET", `label/${position}`));
const step = action => inTurn(action, () => load(view.position));
// For steps that rest on what is on screen now, and so must not land on the sentence that is about to open.
const stepHere = (action, {position} = view) => step(() => position == view.position && action());
const relationOf = pair => doc.relations.find(r => r.subject == pair.subject && r.object == pair.object);
const keyOf = label => label == NONE ? "0" : view.relation_labels.indexOf(label) < 9 && `${view.relation_labels.indexOf(label) + 1}`;

async function save({done = view.done, suggest = false} = {}) {
  const before = view;
  let answer = view;
  try {
    answer = await ask("PUT", `label/${view.position}`, {revision: view.revision, document: pack(doc), done, suggest});
    if (answer.revision != before.revision) history.push({before, after: answer.revision});
  } finally {
    show(answer);
  }
}

// A revision names a sentence's content, so an undo is refused if another tab has changed the sentence since.
function undo() {
  inTurn(async () => {
    const last = history.at(-1);
    if (!last) return;
    const {position, document, done} = last.before;
    const answer = await ask("PUT", `label/${position}`, {revision: last.after, document, done});
    history.pop();
    show(answer);
  }, () => load(history.pop().before.position));
}

const confirm = () => step(async () => {
  await save({done: true});
  await load(`next?after=${view.position}`);
});

const go = by => step(() => load(Math.min(Math.max(view.position + by, 0), view.total - 1)));

function setEntity(label) {
  const span = passage.selection() ?? picked;
  if (!span) return;
  getSelection().removeAllRanges();
  stepHere(async () => {
    const {start, end} = span, entity = {start, end, label, text: doc.letters.slice(start, end).join("")};
    // Entities may not overlap, but for a place inside an organisation's name.
    const nests = (outer, inner) => outer.label == "nt" && inner.label == "ns" && contains(outer, inner) && !contains(inner, outer);
    const displaced = doc.entities.filter(e => e.start < end && start < e.end && !nests(e, entity) && !nests(entity, e));
    // A name whose edges are mended keeps its relations.
    const mended = displaced.find(e => e.label == label);
    doc.entities = doc.entities.filter(e => e == mended || !displaced.includes(e));
    if (mended) Object.assign(mended, entity);
    else doc.entities.push(entity);
    await save({suggest: true});
  });
}

function removeEntity() {
  const span = passage.selection(), target = picked;
  if (!span && !target) return;
  const doomed = span ? e => contains(span, e) : e => contains(target, e) && contains(e, target) && e.label == target.label;
  stepHere(async () => {
    doc.entities = doc.entities.filter(e => !doomed(e));
    await save({suggest: true});
  });
}

const setPair = (label, index) => step(async () => {
  const pair = pairs[cursor = index ?? cursor];
  if (!pair?.labels.includes(label)) return;
  const {subject, object} = pair, old = relationOf(pair);
  doc.relations = doc.relations.filter(r => r != old);
  if (label != NONE) doc.relations.push({former: false, hedged: false, ...old, subject, object, label});
  await save();
  moveCursor(1);
});

const changeRelation = (change, index) => stepHere(async () => {
  const pair = pairs[cursor = index ?? cursor], relation = pair && relationOf(pair);
  if (!relation) return;
  change(relation);
  await save();
});

const toggle = (flag, index) => changeRelation(relation => {
  relation[flag] = !relation[flag];
  if (flag == "hedged" && relation.hedged && doc.sentences?.length == 1) doc.sentences[0].hedged = true;
}, index);

function setTitle(index) {
  const span = passage.selection(), title = span && doc.letters.slice(span.start, span.end).join("");
  changeRelation(relation => relation.title = title, index);
}

const toggleSentence = () => step(async () => {
  if (doc.sentences?.length != 1) return;
  const [{start, end, hedged}] = doc.sentences;
  doc.sentences = [{start, end, hedged: !hedged}];
  if (hedged) for (const relation of doc.relations ?? []) relation.hedged &&= false;
  await save();
});

function moveCursor(by) {
  cursor = Math.max(0, Math.min(cursor + by, pairs.length - 1));
  const rows = document.querySelectorAll("#pairs tbody tr");
  rows.forEach((row, index) => row.classList.toggle("current", index == cursor));
  if (by) rows[cursor]?.scrollIntoView({block: "nearest"});
  passage.light(pairs[cursor]);
}

function pick(entity) {
  picked = entity;
  for (const [other, mark] of passage.marks) mark.classList.toggle("picked", other == entity);
}

function row(pair, index) {
  const relation = relationOf(pair), name = entity => html("mark", {"data-label": entity.label}, entity.text);
  const choice = label => button(nameOf(label), keyOf(label), () => setPair(label, index), {
    "data-label": label, "aria-pressed": `${label == (relation?.label ?? NONE)}`, title: pair.probabilities[label]?.toFixed(2)});
  const flag = key => button(say(key), null, () => toggle(key, index), {class: key, "aria-pressed": `${Boolean(relation[key])}`});
  return html("tr", {onclick: () => { cursor = index; moveCursor(0); }},
    html("td", {lang: "zh"}, name(pair.subject), html("span", {class: "soft"}, " → "), name(pair.object)),
    html("td", {}, html("span", {class: "choices"}, pair.labels.map(choice))),
    html("td", {}, relation && button(relation.title ?? "—", null, () => setTitle(index), {class: "plain title", title: say("setTitle")})),
    html("td", {class: "number"}, relation && html("span", {class: "choices"}, flag("former"), flag("hedged"))));
}

export function render() {
  if (!view) return fill($("#label-tab"), notice(say("startLabel"), "rdr serve --label news.txt"));
  passage = new Passage(doc);
  passage.text.onclick = event => pick(passage.selection() ? null : [...passage.marks].find(([, mark]) => mark == event.target.closest("mark"))?.[0]);
  const headings = ["pair", "relation", "title"].map(word => html("th", {}, say(word)));
  fill($("#label-tab"),
    progress("reviewedCount", view.finished, view.total, view.file,
      button(say("undo"), "Z", undo, {disabled: !history.length}),
      button(say("previous"), "←", () => go(-1), {disabled: view.position == 0}),
      button(say("next"), "→", () => go(1), {disabled: view.position == view.total - 1})),
    view.finished == view.total && notice(say("allReviewed"), `rdr train ${view.file} -o my-model`),
    html("div", {class: "card editor"},
      html("div", {class: "tools soft"}, html("span", {class: view.done ? "tag done" : "tag"}, say(view.done ? "reviewed" : "unreviewed")),
        place(view)),
      view.hint && html("p", {class: "hint"}, html("b", {}, say("suggestion")), " ", view.hint),
      passage.element,
      html("div", {class: "tools palette"}, html("span", {class: "soft"}, say("selectHint")),
        view.entity_labels.map(label => button(nameOf(label), ENTITY_KEYS.get(label), () => setEntity(label), {"data-label": label})),
        button(say("remove"), "Del", removeEntity),
        doc.sentences?.length == 1 &&
          button(say("hedgedSentence"), "U", toggleSentence, {class: "push hedged", "aria-pressed": `${Boolean(doc.sentences[0].hedged)}`}))),
    html("div", {class: "card"}, pairs.length
      ? html("table", {id: "pairs"}, html("thead", {}, html("tr", {}, headings, html("th"))), html("tbody", {}, pairs.map(row)))
      : html("span", {class: "soft"}, say("noPairs"))),
    html("div", {class: "tools finish"}, html("span", {class: "soft"}, pairs.length > 0 && say("pairKeys")),
      button(say("confirm"), "Enter", confirm, {class: "primary push"})));
  Passage.draw([passage]);
  pick(picked);
  moveCursor(0);
}

export function keys() {
  if (!view) return {};
  return {
    ...Object.fromEntries(view.entity_labels.map(label => [ENTITY_KEYS.get(label), () => setEntity(label)])),
    ...Object.fromEntries([...view.relation_labels, NONE].map(label => [keyOf(label), () => setPair(label)])),
    ENTER: confirm, Z: undo, T: setTitle, F: () => toggle("former"), H: () => toggle("hedged"), U: toggleSentence,
    DELETE: removeEntity, BACKSPACE: removeEntity, ESCAPE: () => pick(null),
    ARROWLEFT: () => go(-1), ARROWRIGHT: () => go(1),
    ARROWUP: () => step(() => moveCursor(-1)), ARROWDOWN: () => step(() => moveCursor(1)),
  };
}
