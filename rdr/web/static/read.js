import {$, fill, flags, html, tag} from "./dom.js";
import {Passage, unpack} from "./passage.js";
import {ask, inTurn, request} from "./server.js";
import {nameOf, say} from "./words.js";

const PAGE = 6000;  // characters
const EXAMPLE = `澜溪科技董事长岑远舟周二在杭州表示，公司将扩建研发中心。
总部位于深圳的栖云银行昨日公告，副行长闻若溪因个人原因辞职。
据传，南京青禾大学前校长陆听澜或将出任栖云银行行长。`;

let text, doc, shown;

const filters = () => ({min_score: $("#threshold").valueAsNumber, current: $("#firm").checked});

function extract(source) {
  inTurn(async () => {
    doc = unpack(await ask("POST", "extract", {text: source, explain: true}));
    [text, shown] = [source, PAGE];
    render();
  });
}

function open(file) {
  if (file) inTurn(async () => extract($("#source").value = (await ask("POST", "decode", file)).text));
}

async function download(format) {
  const file = await (await request("POST", "download", {text, format, ...filters()})).blob();
  const link = html("a", {href: URL.createObjectURL(file), download: `relations.${format}`});
  link.click();
  URL.revokeObjectURL(link.href);
}

function explanation(reasons) {
  const most = Math.max(...reasons.map(reason => Math.abs(reason.weight)));
  return reasons.map(({feature, weight}) => html("div", {class: weight < 0 ? "reason against" : "reason"},
    html("span", {}, feature), html("progress", {value: Math.abs(weight), max: most}),
    html("span", {class: "number"}, `${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(2)}`)));
}

function entry(relation, passage) {
  const events = {
    onmouseenter: () => passage.light(relation),
    onmouseleave: () => passage.light(),
    ontoggle: ({target}) => {
      relation.open = target.open;
      fill(target.lastChild, html("div", {class: "soft"}, say("why")), explanation(relation.reasons ?? []));
    },
  };
  return html("details", {class: "relation", open: relation.open, ...events},
    html("summary", {title: say("why")},
      html("span", {class: "claim"}, html("b", {}, relation.subject.text), tag(relation.label), html("b", {}, relation.object.text),
        relation.title && html("span", {class: "soft"}, relation.title), flags(relation)),
      html("span", {class: "number"}, relation.score.toFixed(2))),
    html("div"));
}

export function render() {
  $("#source").placeholder = $("#source").ariaLabel = say("placeholder");
  $("#result").hidden = !doc;
  if (!doc) return;
  const {min_score, current} = filters();
  const kept = (doc.relations ?? []).filter(r => r.score >= min_score && !(current && (r.former || r.hedged)));
  const sentences = doc.sentences.filter(s => s.start - doc.sentences[0].start < shown), last = sentences.at(-1)?.end;
  const [entities, relations] = [doc.entities.filter(e => e.start < last), kept.filter(r => r.subject.start < last)];
  const passages = sentences.map(sentence => {
    const inside = entity => sentence.start <= entity.start && entity.start < sentence.end;
    const own = {entities: entities.filter(inside), relations: relations.filter(r => inside(r.subject)), sentences: [sentence]};
    return new Passage({letters: doc.letters, ...own}, sentence);
  });
  $("output").value = min_score.toFixed(2);
  $("#summary").textContent = say("summary", doc.entities.length, kept.length);
  $("#more").hidden = doc.sentences.length == sentences.length;
  fill($("#sentences"), passages.map(passage =>
    html("div", {class: "sentence"}, passage.element, html("div", {}, passage.relations.map(r => entry(r, passage))))));
  fill($("#legend"), [...new Set(doc.entities.map(e => e.label))].map(label => html("mark", {"data-label": label}, nameOf(label))),
    sentences.some(s => s.hedged) &&
      html("span", {class: "text"}, html("span", {class: "hedged"}, say("hedgedSentence"), " · ", html("span", {class: "cue"}, say("cue")))));
  Passage.draw(passages);
}

const extractSource = () => extract($("#source").value);
$("#extract").onclick = extractSource;
$("#source").onpaste = () => setTimeout(extractSource);
$("#source").onkeydown = event => { if (event.key == "Enter" && (event.ctrlKey || event.metaKey)) extractSource(); };
$("#example").onclick = () => extract($("#source").value = EXAMPLE);
$("#open").onclick = () => $("#file").click();
$("#file").onchange = event => { open(event.target.files[0]); event.target.value = ""; };
$("#threshold").oninput = $("#firm").onchange = render;
$("#more").onclick = () => { shown += PAGE; render(); };
for (const button of document.querySelectorAll("[data-format]")) button.onclick = () => inTurn(() => download(button.dataset.format));

document.ondragover = event => event.preventDefault();
document.ondrop = event => {
  event.preventDefault();
  if ($("#read-tab").hidden) return;
  const dropped = event.dataTransfer.getData("text/plain");
  if (event.dataTransfer.files.length) open(event.dataTransfer.files[0]);
  else if (dropped) extract($("#source").value = dropped);
};
