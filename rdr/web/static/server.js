import {$} from "./dom.js";
import {say} from "./words.js";

export function tell(problem) {
  $("#problem").textContent = problem;
  $("#problem").hidden = !problem;
}

export async function request(method, path, body) {
  const json = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`api/${path}`, {
    method,
    body: json ? JSON.stringify(body) : body,
    headers: json ? {"Content-Type": "application/json"} : {},
  }).catch(() => {
    throw new Error(say("offline"));
  });
  if (response.ok) return response;
  const {detail} = await response.json().catch(() => ({detail: response.statusText}));
  throw Object.assign(new Error(response.status == 409 ? say("conflict") : detail), {status: response.status});
}

export const ask = async (...parts) => (await request(...parts)).json();

// Steps run one after another, each on the saved result of the last, however fast the keys come.
// A failure drops the steps behind it, since they were meant for a state that never came about.
let line = Promise.resolve(), waiting = 0, failures = 0;

export function inTurn(step, onConflict) {
  const failuresBefore = failures;
  waiting++;
  document.body.ariaBusy = true;
  line = line.then(async () => {
    if (failures != failuresBefore) return;
    tell("");
    try {
      await step();
    } catch (error) {
      if (error.status == 409) await onConflict().catch(() => {});
      failures++;
      tell(error.message);
    }
  }).finally(() => document.body.ariaBusy = --waiting > 0);
}
