// On a shared computer, the person at the screen may not be the one who joined. So a task that
// may have been left is hidden until somebody says whose it is.

import { show } from "./form.js";
import { BEGAN_HERE, areYou } from "./screens.js";

const IDLE = 120_000; // milliseconds without input, after which a task counts as left

// Ask after a time without input, and when the page is left, since Back may restore it as it was.
// Return the function that asks, which resolves once the participant has said that it is them.
export function watchPresence(participant, startAsAnother) {
  const [task, question] = ["main", "#question"].map((name) => document.querySelector(name));
  let lastInput = Date.now(); // unlike a timer, this clock runs on while the computer sleeps

  const ask = async () => {
    if (task.hidden) return;
    task.querySelector("dialog")?.close(); // it would block the rest of the page
    [task.hidden, question.hidden] = [true, false];
    const screen = areYou(participant, BEGAN_HERE);
    while ((await show(screen, question)).value === "another") startAsAnother();
    question.replaceChildren();
    [task.hidden, question.hidden] = [false, true];
    lastInput = Date.now();
    task.querySelector("h1")?.focus(); // not a button, which the next Enter would press
  };
  const isIdle = () => !task.hidden && Date.now() - lastInput > IDLE;
  const onInput = (event) => {
    if (isIdle()) {
      event.stopPropagation(); // it woke the computer, and is no answer
      ask();
    }
    lastInput = Date.now();
  };

  setInterval(() => isIdle() && ask(), 1000);
  for (const type of ["pointerdown", "keydown", "input", "wheel"])
    addEventListener(type, onInput, { capture: true, passive: true });
  addEventListener("pagehide", ask);
  return ask;
}
