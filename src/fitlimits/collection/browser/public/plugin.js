// The jsPsych plugin that shows a screen, and ends its trial only once the answer is dealt with.
//
// A screen has a `title` and `content`, and may have:
//   name           the form's class
//   status         how far the task has got
//   participant    whose session this is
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

import { element, heading } from "./elements.js";

const { ParameterType } = jsPsychModule;

export class ScreenPlugin {
  static info = {
    name: "screen",
    version: "2.0.0",
    parameters: {
      screen: { type: ParameterType.FUNCTION, default: undefined },
      // Takes the answer, and resolves once the next screen is ready.
      accept: { type: ParameterType.FUNCTION, default: undefined },
    },
    data: { value: { type: ParameterType.COMPLEX }, seconds: { type: ParameterType.FLOAT } },
  };

  async trial(display, trial) {
    const screen = trial.screen();
    const form = layOut(screen);
    display.replaceChildren(form);
    scrollTo(0, 0);
    (screen.focus ?? form.querySelector("h1")).focus({ preventScroll: true });
    const answer = await answerTo(screen, form);
    document.onkeydown = null;
    form.inert = true;
    await trial.accept(answer);
    return answer;
  }
}

function layOut({ title, status, participant, problem, content, button, controls = [], name }) {
  const note = (className, text) => (text ? element("span", { className }, text) : "");
  const who = note("participant", participant && `Participant ${participant}`);
  const submit = element("button", { type: "submit", className: "main" }, button);
  return element(
    "form",
    { className: name ?? "" },
    element("header", {}, heading(title), note("status", status), who),
    problem ? element("p", { className: "problem", role: "alert" }, problem) : "",
    ...content,
    button ? element("footer", {}, submit, ...controls) : "",
  );
}

function answerTo(screen, form) {
  const { ready = () => true, value = () => null, pause = 0, submitKeys = [] } = screen;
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

  document.onkeydown = (event) => {
    const key = event.key?.toLowerCase();
    const action = submitKeys.includes(key) ? () => buttons[0].click() : screen.keys?.[key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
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
