// Consent, instructions, then every step that the server has no answer to yet.

import { element, heading, notify, paragraph } from "./elements.js";
import { ScreenPlugin } from "./plugin.js";
import * as screens from "./screens.js";
import { Session, request } from "./session.js";

const DRAWING =
  "Black points show how one quantity changes with another. You continue the pattern to the right, one point at a time.";
const FINAL =
  "No answer is wrong: go by your own impression. Once you submit an answer, you cannot change it.";
const INSTRUCTIONS = new Map([
  [
    "progressive",
    [
      DRAWING,
      "One system produced all the patterns, so the earlier ones may help with the later.",
      FINAL,
    ],
  ],
  ["unconventional", [DRAWING, "The patterns have nothing to do with each other.", FINAL]],
  [
    "occam",
    [
      "You will see a few small sets of measurements, and rank curves that might lie behind each.",
      FINAL,
    ],
  ],
]);

const main = document.querySelector("main");
const jsPsych = initJsPsych({ display_element: main });
const trial = (screen, accept = async () => true) => ({ type: ScreenPlugin, screen, accept });

function stepScreens({ tasks, answers }) {
  const steps = [];
  tasks.forEach((task, t) => {
    const [place, first] = [`${t + 1} of ${tasks.length}`, steps.length];
    if (task.kind === "ranking") steps.push(() => screens.ranking(task, `Set ${place}`));
    else
      steps.push(
        ...task.x.map(() => () => screens.drawing(task, `Pattern ${place}`, answers.slice(first))),
      );
  });
  return tasks.at(-1).kind === "ranking" ? [...steps, screens.closing] : steps;
}

async function start() {
  const address = new URL(location);
  const experiment = address.searchParams.get("experiment");
  if (!INSTRUCTIONS.has(experiment)) {
    const links = [...INSTRUCTIONS.keys()].map((name, i) => {
      address.searchParams.set("experiment", name);
      return element("p", {}, element("a", { href: address }, `Study ${i + 1}`));
    });
    const content = [
      heading("Patterns in data"),
      paragraph("Please open the study that you were invited to."),
      ...links,
    ];
    return jsPsych.run([trial(() => ({ content }))]);
  }

  const study = await request("study");
  const participant = study.id_parameters
    .map((name) => address.searchParams.get(name))
    .find(Boolean);
  const askForId = trial(screens.identify, async (id) => {
    address.searchParams.set(study.id_parameters[0], id);
    location.assign(address);
  });
  if (!participant) return jsPsych.run([askForId]);

  const session = new Session(experiment, participant);
  const timeline = [];
  const proceed = () => {
    const { answers } = session.state;
    if (!answers.length)
      timeline.push(
        trial(() => screens.message("What to do", INSTRUCTIONS.get(experiment), "Start")),
      );
    const remaining = stepScreens(session.state).slice(answers.length);
    timeline.push(
      ...remaining.map((screen) =>
        trial(screen, (value, seconds) => session.answer(value, seconds)),
      ),
    );
    timeline.push(trial(() => screens.farewell(session.state.completion_code)));
    return true;
  };
  if (await session.resume()) proceed();
  else {
    const refused = (error) => {
      notify(error.message);
      const mistyped = session.state.status === 400;
      if (mistyped) timeline.push(askForId);
      return mistyped;
    };
    const join = () => session.join().then(proceed, refused);
    timeline.push(
      trial(() => screens.message("Consent", [study.consent], "I agree to take part"), join),
    );
  }
  await jsPsych.run(timeline);
}

start().catch((error) =>
  notify(`The study cannot run in this browser, which must allow site storage. ${error.message}`),
);
