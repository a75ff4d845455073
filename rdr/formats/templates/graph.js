const LISTED = 100, DRAWN = 28, KINDS = {nr: "person", nt: "organisation", ns: "place", nz: "other name"};
const [search, current, list, panel] = ["search", "current", "names", "node"].map(id => document.getElementById(id));
const data = JSON.parse(document.getElementById("data").textContent);

const fold = text => [...text.toLowerCase().replace(/\s/g, "")].map(c => data.folding[c] ?? c).join("");
const nodes = new Map(data.nodes.map(n => [n.id, {...n, facts: [], keys: [n.name, ...n.aliases].map(fold)}]));
for (const fact of data.facts) {
  [fact.subject, fact.object] = [nodes.get(fact.subject), nodes.get(fact.object)];
  ({former: fact.former, hedged: fact.hedged} = fact.evidence[0]);
  for (const node of new Set([fact.subject, fact.object])) node.facts.push(fact);
}
const ranked = [...nodes.values()].sort((a, b) => b.facts.length - a.facts.length);
const factsOf = node => node.facts.filter(fact => !(current.checked && (fact.former || fact.hedged)));
const chosen = () => nodes.get(location.hash.slice(1)) ?? ranked.find(node => node.label == "nt") ?? ranked[0];

// Children are appended as nodes or text, never parsed, so names and sentences stay text.
const maker = namespace => (name, attributes, ...children) => {
  const element = document.createElementNS(namespace, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children.flat().filter(Boolean));
  return element;
};
const html = maker("http://www.w3.org/1999/xhtml"), svg = maker("http://www.w3.org/2000/svg");
const soft = text => html("span", {class: "soft"}, text);
const tag = (label, text = label) => html("span", {class: "tag", "data-label": label}, text);
const flags = item => ["former", "hedged"].filter(flag => item[flag]).map(flag => html("span", {class: `tag ${flag}`}, flag));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count == 1 ? "" : "s"}`;

function showNames() {
  const wanted = fold(search.value), shown = chosen();
  const found = ranked.filter(node => node.keys.some(key => key.includes(wanted)) && factsOf(node).length);
  found.sort((a, b) => b.keys.includes(wanted) - a.keys.includes(wanted));
  list.replaceChildren(...found.slice(0, LISTED).map(node =>
    html("a", {href: `#${node.id}`, "data-label": node.label, "aria-current": node == shown},
      html("span", {}, node.name, node.scope && html("small", {class: "soft"}, node.scope)),
      soft(`${factsOf(node).length}`))));
  if (!found.length) list.append(soft("No name matches."));
  if (found.length > LISTED) list.append(soft(`Type to search ${counted(found.length, "name")}.`));
}

// Neighbours stand in two bowed columns, one to a row, so that no two names can overlap.
function drawing(node, facts) {
  const others = [...new Set(facts.map(fact => fact.subject == node ? fact.object : fact.subject))].slice(0, DRAWN);
  const left = Math.floor(others.length / 2), height = Math.max(3, others.length - left) * 28 + 40;
  const edges = [], points = [];
  others.forEach((other, index) => {
    const [side, row, rows] = index % 2 ? [-1, (index - 1) / 2, left] : [1, index / 2, others.length - left];
    const y = (row - (rows - 1) / 2) * 28, x = side * 190 * Math.sqrt(1 - (y / height * 1.7) ** 2);
    facts.filter(fact => fact.subject == other || fact.object == other).forEach((fact, lane) => edges.push(
      svg("line", {x1: 0, y1: lane * 6, x2: x, y2: y + lane * 3, "data-label": fact.label,
                   class: fact.hedged ? "hedged" : fact.former ? "former" : ""}, svg("title", {}, fact.label))));
    const letters = [...other.name];
    points.push(svg("a", {href: `#${other.id}`, "data-label": other.label}, svg("title", {}, other.name),
      svg("circle", {cx: x, cy: y, r: 7}),
      svg("text", {x: x + side * 13, y, "text-anchor": side > 0 ? "start" : "end"},
        letters.length > 13 ? `${letters.slice(0, 12).join("")}…` : other.name)));
  });
  return svg("svg", {viewBox: `-390 ${-height / 2} 780 ${height}`}, edges, points,
    svg("circle", {r: 14, "data-label": node.label}, svg("title", {}, node.name)));
}

function quotation(fact, evidence) {
  const letters = [...evidence.sentence], parts = [];
  const spans = [[...evidence.subject_span, fact.subject.label], [...evidence.object_span, fact.object.label]];
  let done = 0;
  for (const [start, end, label] of spans.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start < done) continue;
    parts.push(letters.slice(done, start).join(""), html("mark", {"data-label": label}, letters.slice(start, end).join("")));
    done = end;
  }
  const source = [evidence.document, evidence.date, evidence.score?.toFixed(2)].filter(Boolean).join(" · ");
  return html("p", {}, parts, letters.slice(done).join(""), " ", fact.evidence.length > 1 && flags(evidence), " ", soft(source));
}

function entry(fact) {
  const link = node => html("a", {href: `#${node.id}`}, node.name);
  const dates = [...new Set([fact.first_date, fact.last_date])].join(" to ");
  return html("div", {class: "fact"},
    html("header", {}, link(fact.subject), tag(fact.label), link(fact.object), html("span", {}, fact.titles.join(" / ")),
      flags(fact), soft([counted(fact.count, "mention"), dates].filter(Boolean).join(" · "))),
    fact.evidence.map(evidence => quotation(fact, evidence)));
}

function showNode(limit = LISTED) {
  const node = chosen();
  if (!node) return panel.replaceChildren(html("p", {class: "card"}, "These documents hold no relations."));
  const facts = factsOf(node);
  const about = [counted(facts.length, "fact"), node.scope, node.aliases.length && `also written ${node.aliases.join("、")}`];
  const more = facts.length > limit && html("button", {}, `Show more of ${counted(facts.length, "fact")}`);
  if (more) more.onclick = () => showNode(limit * 3);
  const card = (...children) => html("section", {class: "card"}, ...children);
  panel.replaceChildren(card(
    html("h2", {}, node.name, tag(node.label, KINDS[node.label] ?? node.label)), soft(about.filter(Boolean).join(" · ")),
    drawing(node, facts),
    html("div", {class: "legend"}, [...new Set(facts.map(fact => fact.label))].map(label => tag(label)),
      soft(`dashed: former · dotted: hedged${facts.length > DRAWN ? ` · the ${DRAWN} most mentioned are drawn` : ""}`))));
  if (facts.length) panel.append(card(facts.slice(0, limit).map(entry), more));
}

function show() {
  showNames();
  showNode();
}
search.oninput = showNames;
search.onkeydown = event => event.key == "Enter" && !event.isComposing && list.querySelector("a")?.click();
current.onchange = show;
onhashchange = () => { show(); scrollTo(0, 0); };
show();
