// The screens around the tasks. form.js lists what a screen may hold.

import { button, element, paragraph } from "./elements.js";

// A screen that needs no input waits this many milliseconds, or a double click would pass it unseen.
export const pause = 600;
const BEFORE_LEAVING = 3000; // milliseconds to read the last screen

const DRAWING =
  "Black points show how one quantity changes with another. You continue the pattern to the right, one point at a time.";
const KEYS =
  "Click or tap to place a point. On a keyboard you can also use the up and down keys, with Shift for large steps, and Enter to submit.";
const FINAL =
  "No answer is wrong: go by your own impression. Once you submit an answer, you cannot change it.";
const INSTRUCTIONS = {
  progressive: [
    DRAWING,
    "One system produced all the patterns, so the earlier ones may help with the later.",
    KEYS,
    FINAL,
  ],
  unconventional: [DRAWING, "The patterns have nothing to do with each other.", KEYS, FINAL],
  occam: [
    "You will see a few small sets of measurements, and rank curves that might lie behind each.",
    FINAL,
  ],
};

export function message(title, paragraphs, button) {
  return { title, content: paragraphs.map(paragraph), button, pause };
}

export const instructions = (experiment) =>
  message("What to do", INSTRUCTIONS[experiment], "Start");

export const wrongLink = () =>
  message("This link does not lead to a study", [
    "Part of it may be missing or misspelt. Please open the whole link from your invitation, or ask the researcher for it.",
  ]);

export const declined = (participant) =>
  message(
    "You have not joined",
    [
      "Nothing about you is stored for this task, and you may close this page.",
      "If you came from a recruitment site such as Prolific, please return your submission there.",
    ],
    `Back to the consent text, as ${participant}`,
  );

export const declinedTooLate = () =>
  message(
    "You have already joined",
    [
      "You agreed to take part in another tab or window. Your id and any answers that you gave there are stored.",
      "To stop, close the study's pages. To have your answers removed, please contact the researcher.",
    ],
    "Go on with the study",
  );

export const cannotJoin = (reason) => message("You cannot join here", [reason]);

export const NO_RECORD =
  "This id was used in this browser before, but the server has no record of it. If you have already given answers, please contact the researcher before you start again.";

const NOT_SAVED = "That answer was not saved";

export const overtaken = () =>
  message(
    NOT_SAVED,
    [
      "This step has already been answered. If the study is also open in another tab or window, please close that one.",
      "You will go on from your last saved answer.",
    ],
    "Continue",
  );

export const setBack = () =>
  message(
    NOT_SAVED,
    [
      "The server no longer has some of your earlier answers. Please tell the researcher.",
      "If you continue, you will go on from the last answer that it has.",
    ],
    "Continue",
  );

export const forgotten = () =>
  message(
    NOT_SAVED,
    [
      "The server no longer has a record of you. It may have been started with another database.",
      "Please keep this page open and tell the researcher. Once they have put it right, you can send the answer again.",
    ],
    "Send it again",
  );

const choice = (value, label) => element("button", { type: "submit", value }, label);

export const BEGAN_HERE =
  "This participant began the task in this browser. Whichever you choose, their saved answers and any completion code are kept, and they can come back by typing their id.";
export const FROM_LINK =
  "This id came with your link. If a recruitment site such as Prolific sent you here, keep it, or your work cannot be credited to you.";

// Its value is "same" or "another".
export const areYou = (participant, explanation) => ({
  ...message(`Are you ${participant}?`, [explanation], `Yes, continue as ${participant}`),
  controls: [choice("another", "No, start as someone else")],
  value: (button) => button.value || "same",
});

export function identify(earlier) {
  const input = element("input", {
    type: "text",
    value: earlier ?? "",
    required: true,
    autocomplete: "off", // or the browser would remember the id before consent
    autocapitalize: "none",
    spellcheck: false,
  });
  return {
    title: "Welcome",
    content: [element("label", {}, "Please enter your participant id.", input)],
    button: "Continue",
    focus: input,
    value: () => input.value.trim(),
  };
}

// Its value is "agree", "decline", and "retype" for an id that was typed or "ask" for a link's.
export function consent(text, typed) {
  const otherId = typed ? choice("retype", "Correct my id") : choice("ask", "Not you?");
  return {
    ...message("Consent", [text], "I agree to take part"),
    controls: [choice("decline", "I do not agree"), otherId],
    value: (button) => button.value || "agree",
  };
}

// With a completion link, someone who has only now finished is taken there.
export function farewell(state, justFinished, askWho) {
  const { completion_code, completion_link, shared_code } = state;
  const content = [paragraph("All your answers are saved.")];
  if (completion_link) {
    const link = element("a", { href: completion_link }, "Complete your submission");
    if (justFinished) {
      const warning = paragraph("In a moment you will be taken back. If not, follow this link:");
      const timer = setTimeout(() => location.assign(completion_link), BEFORE_LEAVING);
      // Back may restore this page as it was left, with its timer.
      addEventListener("pagehide", () => {
        clearTimeout(timer);
        warning.remove();
      });
      content.push(warning);
    }
    content.push(element("p", {}, link));
  }
  // The site behind a link would not know a code that was made up for this person.
  if (shared_code || !completion_link)
    content.push(paragraph("Your completion code is:"), element("code", {}, completion_code));
  content.push(element("footer", {}, button("Start as someone else", askWho)));
  return { title: "Thank you", content };
}
