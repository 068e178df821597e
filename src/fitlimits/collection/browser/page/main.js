// Run the screens of a visit as jsPsych trials. The last screen has no button, and so stays.

import { initJsPsych } from "jspsych";
import { notify } from "./elements.js";
import { ignoreStrayPresses } from "./form.js";
import { ScreenPlugin } from "./plugin.js";
import { visit } from "./visit.js";

async function start() {
  ignoreStrayPresses();
  // After a pinch, the style sheet leaves every swipe to the browser, to move the view.
  visualViewport.onresize = () =>
    document.body.classList.toggle("zoomed", visualViewport.scale > 1.01);
  const screens = visit(new URL(location));
  let current;
  const accept = async (answer) => {
    current = (await screens.next(answer)).value;
  };
  await accept();
  const trial = { type: ScreenPlugin, screen: () => current, accept };
  const jsPsych = initJsPsych({ display_element: document.querySelector("main") });
  await jsPsych.run([{ timeline: [trial], loop_function: () => true }]);
}

start().catch((error) =>
  notify(
    "The study cannot go on in this browser, which must be recent and allow site storage. " +
      error.message,
  ),
);
