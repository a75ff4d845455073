// A stretch of text with its entities marked and its relations drawn above them.
import {html, svg} from "./dom.js";
import {nameOf} from "./words.js";

const LEVEL = 19;

export const contains = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;
export const readingOrder = (a, b) => a.start - b.start || b.end - a.end || (a.label == "ns") - (b.label == "ns");

// The server counts code points and JavaScript counts UTF-16 units, so text is handled as an array of letters.
// Relations hold their entities, not indexes, so that entities can come and go.
export function unpack(doc) {
  const entities = (doc.entities ?? []).map(entity => ({...entity}));
  for (const entity of entities) entity.same_as = entities[entity.same_as];
  const relations = doc.relations?.map(r => ({...r, subject: entities[r.subject], object: entities[r.object]}));
  return {letters: [...doc.text], entities, relations, sentences: structuredClone(doc.sentences)};
}

export function pack({letters, entities, relations, sentences}) {
  const sorted = entities.toSorted(readingOrder), index = new Map(sorted.map((entity, number) => [entity, number]));
  return {
    text: letters.join(""),
    entities: sorted.map(entity => ({...entity, same_as: index.get(entity.same_as)})),
    relations: relations?.map(r => ({...r, subject: index.get(r.subject), object: index.get(r.object)}))
      .filter(r => r.subject != null && r.object != null),
    sentences,
  };
}

export class Passage {
  marks = new Map();
  arcs = new Map();

  constructor({letters, entities, relations = [], sentences = []}, {start, end} = {start: 0, end: letters.length}) {
    Object.assign(this, {letters, relations, start});
    this.cues = sentences.flatMap(sentence => sentence.cues ?? []);
    this.text = html("div", {class: "text", lang: "zh"}, this.#nest(start, end, entities.toSorted(readingOrder).reverse()));
    this.canvas = svg("svg", {"aria-hidden": true});
    const hedged = sentences.length == 1 && sentences[0].hedged;
    this.element = html("div", {class: hedged ? "passage hedged" : "passage"}, this.text, this.canvas);
  }

  #nest(start, end, waiting) {
    const children = [];
    while (waiting.length && waiting.at(-1).start < end) {
      const entity = waiting.pop(), from = Math.max(start, entity.start), to = Math.max(from, Math.min(end, entity.end));
      const mark = html("mark", {"data-label": entity.label, title: nameOf(entity.label)}, this.#nest(from, to, waiting));
      this.marks.set(entity, mark);
      children.push(...this.#plain(start, from), mark);
      start = to;
    }
    return [...children, ...this.#plain(start, end)];
  }

  #plain(start, end) {
    const slice = to => this.letters.slice(start, start = Math.max(start, Math.min(to, end))).join("");
    const cues = this.cues.filter(cue => cue.start < end && start < cue.end);
    return [...cues.flatMap(cue => [slice(cue.start), html("span", {class: "cue"}, slice(cue.end))]), slice(end)];
  }

  // The selected span without blanks at its ends, or null.
  selection() {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(this.text)) return null;
    const range = selection.getRangeAt(0);
    const offset = (node, position) => {
      const before = new Range();
      before.selectNodeContents(this.text);
      const side = before.comparePoint(node, position);
      if (side < 0) return this.start;
      if (side == 0) before.setEnd(node, position);
      return this.start + [...before.toString()].length;
    };
    let start = offset(range.startContainer, range.startOffset), end = offset(range.endContainer, range.endOffset);
    while (start < end && !this.letters[start].trim()) start++;
    while (start < end && !this.letters[end - 1].trim()) end--;
    return start < end ? {start, end} : null;
  }

  light(pair) {
    for (const [entity, mark] of this.marks) mark.classList.toggle("lit", entity == pair?.subject || entity == pair?.object);
    for (const [relation, arc] of this.arcs)
      arc.classList.toggle("dim", Boolean(pair) && (relation.subject != pair.subject || relation.object != pair.object));
  }

  // Where an arc meets an entity: over the widest part that no nested entity covers, on the outermost mark's top.
  #anchor(entity) {
    const mark = this.marks.get(entity), outer = mark.closest(".text > mark"), frame = this.element.getBoundingClientRect();
    let {left, right} = mark.getBoundingClientRect();
    const inner = mark.querySelector("mark")?.getBoundingClientRect();
    if (inner && inner.width < right - left - 12) [left, right] = inner.left - left > right - inner.right ? [left, inner.left] : [inner.right, right];
    return {outer, x: (left + right) / 2 - frame.left, y: Math.round(outer.getBoundingClientRect().top - frame.top)};
  }

  // An arc is one bar, or two where the line breaks between its ends. Each bar takes the lowest free level of its line.
  #bars() {
    const bars = this.relations.filter(r => this.marks.has(r.subject) && this.marks.has(r.object)).flatMap(relation => {
      const from = {...this.#anchor(relation.subject), relation}, to = {...this.#anchor(relation.object), relation, head: true};
      from.x += from.y < to.y || (from.y == to.y && from.x < to.x) ? 6 : -6;  // clear of the heads that end here
      if (from.y == to.y) return [{...to, tail: from.x, joined: true}];
      const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
      return [{...upper, tail: this.element.clientWidth}, {...lower, tail: 0}];
    });
    bars.sort((a, b) => Math.abs(a.x - a.tail) - Math.abs(b.x - b.tail));
    const lines = new Map();
    for (const bar of bars) {
      const name = nameOf(bar.relation.label), half = [...name].reduce((sum, c) => sum + (c > "\u00ff" ? 6 : 3.2), 3);
      bar.middle = Math.min(Math.max((bar.x + bar.tail) / 2, half), this.element.clientWidth - half);
      bar.left = Math.min(bar.x, bar.tail, bar.middle - half);
      bar.right = Math.max(bar.x, bar.tail, bar.middle + half);
      const line = lines.get(bar.y) ?? lines.set(bar.y, []).get(bar.y);
      const taken = new Set(line.filter(other => other.left <= bar.right && bar.left <= other.right).map(other => other.level));
      for (bar.level = 0; taken.has(bar.level);) bar.level++;
      line.push(bar);
    }
    return bars;
  }

  #paint(bars) {
    const tops = bars.map(bar => bar.outer.offsetTop);
    this.arcs = new Map();
    bars.forEach(({relation, x, tail, middle, level, head, joined}, index) => {
      const y = tops[index], top = y - 9 - level * LEVEL, bend = Math.sign(tail - x) * Math.min(5, Math.abs(tail - x) / 2);
      const rest = joined ? `H${tail - bend} q${bend},0 ${bend},5 V${y}` : `H${tail}`;
      if (!this.arcs.has(relation))
        this.arcs.set(relation, svg("g", {"data-label": relation.label, class: relation.hedged ? "hedged" : relation.former ? "former" : ""}));
      this.arcs.get(relation).append(
        svg("path", {d: `M${x},${y} V${top + 5} q0,-5 ${bend},-5 ${rest}`}),
        svg("text", {x: middle, y: top - 4}, nameOf(relation.label)),
        head ? svg("polygon", {points: `${x},${y + 1} ${x - 3.5},${y - 5} ${x + 3.5},${y - 5}`}) : "");
    });
    return () => this.canvas.replaceChildren(...this.arcs.values());
  }

  // Measure all, make room for all, then paint all: the browser lays the page out twice, not twice for each passage.
  static draw(passages) {
    const plans = passages.map(passage => passage.#bars());
    for (const passage of passages) for (const mark of passage.marks.values()) mark.style.marginTop = "";
    for (const bar of plans.flat().sort((a, b) => a.level - b.level)) bar.outer.style.marginTop = `${(bar.level + 1) * LEVEL + 10}px`;
    for (const show of passages.map((passage, index) => passage.#paint(plans[index]))) show();
  }
}
