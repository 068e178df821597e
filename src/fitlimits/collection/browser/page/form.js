// Show a screen as a form, and take only the input that was meant for it.
//
// A screen has a `title` and `content`, and may have:
//   name           the form's class
//   status         how far the task has got
//   participant    whose session this is
//   notYou()       is called when someone says that it is not theirs
//   problem        why the last answer was refused
//   button         the label of the button that submits
//   controls       further buttons beside it
//   pause          milliseconds before it can be submitted
//   focus          the node that starts with the keyboard's focus
//   keys           a function for each key, by its lower-case name
//   submitKeys     the keys that submit
//   ready()        whether it can be submitted
//   value(button)  its answer, given the button that was pressed
//   confirm()      resolves to whether the answer is meant
//   onchange()     takes the unfinished answer after each change
//   secondsBefore  the time spent on it before a reload

import { button, cue, element, heading } from "./elements.js";

const DOUBLE_PRESS = { milliseconds: 500, pixels: 20 };
const TOO_EARLY = "That key or click was ignored, because your answer was still being saved.";

// Resolve to the answer, { value, seconds }. The form then stays, inert, until it is replaced.
export async function show(screen, container) {
  const form = layOut(screen);
  container.replaceChildren(form);
  if (!screen.keys) cue(""); // it would cover the title of a message
  scrollTo(0, 0);
  (screen.focus ?? form.querySelector("h1")).focus({ preventScroll: true });
  listen(screen, form);
  const answer = await answerTo(screen, form);
  form.inert = true;
  return answer;
}

// Whether two events are the halves of a double click or of a double Enter.
function isDouble(first, second) {
  const apart = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  const alike = first.key === "Enter" ? second.key === "Enter" : apart < DOUBLE_PRESS.pixels;
  return alike && second.timeStamp - first.timeStamp < DOUBLE_PRESS.milliseconds;
}

// The second half of a double press must not land on the screen that the first half brought up.
export function ignoreStrayPresses() {
  let last, stray;
  const swallow = (event) => {
    if (!stray || (event.type === "click" && !event.detail)) return; // a key's click has no detail
    event.stopPropagation();
    event.preventDefault();
  };
  const judge = (event) => {
    const form = event.target.closest("form");
    stray = last?.form && last.form !== form && isDouble(last.event, event);
    // Only a button brings up a screen. A quick click, Enter and click on the plot are all meant.
    if (!stray) last = event.target.closest("button") && { form, event };
    swallow(event);
  };
  addEventListener("pointerdown", judge, true);
  addEventListener("keydown", judge, true);
  addEventListener("click", swallow, true);
}

function layOut(screen) {
  const { title, status, participant, notYou, problem, content, controls = [] } = screen;
  const note = (className, text) => (text ? element("span", { className }, text) : "");
  const who = element(
    "span",
    { className: "who" },
    note("participant", participant && `Participant ${participant}`),
    notYou ? button("Not you?", notYou) : "",
  );
  const submit = element("button", { type: "submit", className: "main" }, screen.button);
  return element(
    "form",
    { className: screen.name ?? "" },
    element("header", {}, heading(title), note("status", status), who),
    problem ? element("p", { className: "problem", role: "alert" }, problem) : "",
    ...content,
    screen.button ? element("footer", {}, submit, ...controls) : "",
  );
}

// A screen's keys work wherever the focus is. While its answer is being saved, they give a cue.
let listening = new AbortController();
function listen({ keys, submitKeys = [] }, form) {
  if (!keys) return;
  listening.abort();
  listening = new AbortController();
  const inFront = () => form.offsetParent && !form.querySelector("dialog");
  const onKey = (event) => {
    const key = event.key?.toLowerCase();
    const submits = submitKeys.includes(key);
    const pressesButton = key === "enter" && event.target.matches("button");
    if (!(submits || keys[key]) || pressesButton || !inFront()) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (submits && event.repeat) return;
    if (form.inert) cue(TOO_EARLY);
    else if (submits) form.querySelector(".main").click();
    else keys[key](event);
  };
  const onPress = () => form.inert && inFront() && cue(TOO_EARLY);
  document.addEventListener("keydown", onKey, { signal: listening.signal });
  document.addEventListener("pointerdown", onPress, { signal: listening.signal });
}

function answerTo(screen, form) {
  const { ready = () => true, value = () => null, pause = 0 } = screen;
  const shown = performance.now() - 1000 * (screen.secondsBefore ?? 0);
  const answer = (button) => ({
    value: value(button),
    seconds: Math.round(performance.now() - shown) / 1000,
  });

  const buttons = form.querySelectorAll("button[type=submit]");
  let paused = pause > 0;
  const refresh = () => buttons.forEach((button) => (button.disabled = paused || !ready()));
  refresh();
  setTimeout(() => {
    paused = false;
    refresh();
  }, pause);
  form.oninput = () => {
    refresh();
    screen.onchange?.(answer());
  };

  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const given = answer(event.submitter);
      if (screen.confirm && !(await screen.confirm())) return;
      screen.onchange?.(given);
      resolve(given);
    };
  });
}
