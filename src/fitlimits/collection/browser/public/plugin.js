// The jsPsych plugin that shows a screen, and ends its trial only once the answer is accepted.

import { element } from "./elements.js";

const { ParameterType } = jsPsychModule;

export class ScreenPlugin {
  static info = {
    name: "screen",
    version: "1.0.0",
    parameters: {
      screen: { type: ParameterType.FUNCTION, default: undefined },
      // Takes the value and the response time in seconds; resolves to whether to go on.
      accept: { type: ParameterType.FUNCTION, default: async () => true },
    },
    data: { value: { type: ParameterType.COMPLEX }, rt: { type: ParameterType.INT } },
  };

  constructor(jsPsych) {
    this.jsPsych = jsPsych;
  }

  trial(display, trial) {
    const screen = trial.screen();
    const { ready = () => true, value = () => null, pause = 0 } = screen;
    const disabled = pause > 0 || !ready();
    const button = element("button", { type: "submit", disabled }, screen.button);
    if (pause) setTimeout(() => (button.disabled = !ready()), pause);
    const footer = element("div", { className: "footer" }, button, screen.status ?? "");
    const form = element("form", {}, ...screen.content, screen.button ? footer : "");
    display.replaceChildren(form);
    if (!screen.status) scrollTo(0, 0);
    const shown = performance.now();

    const keys = { ...screen.keys, [screen.submitKey]: () => button.click() };
    document.onkeydown = (event) => {
      const action = keys[event.key?.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    form.oninput = () => (button.disabled = !ready());
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (form.inert) return;
      const data = { value: value(form), rt: Math.round(performance.now() - shown) };
      form.inert = true;
      if (await trial.accept(data.value, data.rt / 1000)) this.jsPsych.finishTrial(data);
      else form.inert = false;
    };
  }
}
