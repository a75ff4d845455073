import * as check from "./check.js";
import {$} from "./dom.js";
import * as label from "./label.js";
import * as read from "./read.js";
import {ask, inTurn} from "./server.js";
import {language, say, switchLanguage} from "./words.js";

const TABS = new Map(Object.entries({read, label, check}));
let opened = [];

const currentTab = () => TABS.has(location.hash.slice(1)) ? location.hash.slice(1) : opened[0] ?? "read";

function render() {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-say]")) element.textContent = say(element.dataset.say);
  for (const name of TABS.keys()) {
    $(`#${name}-tab`).hidden = name != currentTab();
    $(`nav [href="#${name}"]`).ariaCurrent = name == currentTab();
  }
  TABS.get(currentTab()).render();
}

$("#language").onclick = event => {
  switchLanguage();
  if (event.detail) event.target.blur();
  render();
};
onhashchange = () => {
  document.activeElement.blur();
  render();
};

let width = innerWidth;
onresize = () => {
  if (width != innerWidth) render();
  width = innerWidth;
};

document.onkeydown = event => {
  const key = event.key.toUpperCase(), action = TABS.get(currentTab()).keys?.()[key];
  const forTheBrowser = event.altKey || ((event.ctrlKey || event.metaKey) && key != "Z");
  if (!action || forTheBrowser || (key == "ENTER" && event.target.matches("button, a"))) return;
  event.preventDefault();
  // A held key must not pass judgement on sentences that nobody has seen.
  if (!event.repeat || key.startsWith("ARROW")) action();
};

inTurn(async () => {
  opened = await ask("GET", "tabs");
  for (const name of opened) await TABS.get(name).load();
  render();
});
