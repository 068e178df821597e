// The jsPsych plugin that shows a screen, and ends its trial only once the answer is dealt with.

import { ParameterType } from "jspsych";
import { show } from "./form.js";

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
    const answer = await show(trial.screen(), display);
    await trial.accept(answer);
    return answer;
  }
}
