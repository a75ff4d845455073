import {nameOf, say} from "./words.js";

export const $ = selector => document.querySelector(selector);

// Children are appended as nodes or text, never parsed, so users' text and labels stay text.
const maker = namespace => (name, attributes = {}, ...children) => {
  const element = document.createElementNS(namespace, name);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value == "function") element[key] = value;
    else if (value !== false && value != null) element.setAttribute(key, value);
  }
  element.append(...children.flat(2).filter(Boolean));
  return element;
};
export const html = maker("http://www.w3.org/1999/xhtml");
export const svg = maker("http://www.w3.org/2000/svg");

export const fill = (element, ...children) => element.replaceChildren(...children.flat().filter(Boolean));
export const tag = label => html("span", {class: "tag", "data-label": label}, nameOf(label));
export const flags = relation =>
  ["former", "hedged"].filter(flag => relation[flag]).map(flag => html("span", {class: `tag ${flag}`}, say(flag)));

// A button that shows its key. It takes no focus from the mouse, which would drop the text selection.
export const button = (text, key, onclick, attributes = {}) =>
  html("button", {onclick, onmousedown: event => event.preventDefault(), ...attributes}, text, key && html("kbd", {}, key));

export const notice = (text, command) =>
  html("div", {class: "card notice"}, html("p", {}, text), command && html("code", {}, command));

export const place = ({position, document: {id}}) => `№ ${position + 1}${id || id === 0 ? ` · id ${id}` : ""}`;

export const progress = (words, done, total, file, ...buttons) =>
  html("div", {class: "tools progress"},
    html("progress", {value: done, max: total}), html("b", {}, say(words, done, total)),
    html("span", {class: "soft file"}, say("savedIn", file)), buttons);
