// The closing questions, beside the curve that was ranked first in the last set.

import { element } from "./elements.js";
import { curveName, curvePlot } from "./ranking.js";

const isBlank = (text) => /^[\p{Z}\p{Cc}\p{Cf}]*$/u.test(text); // nothing in it can be seen

export function closing(task, top, maxText, draft = {}) {
  const choice = (value, text) => {
    const checked = draft.plausible === value;
    const properties = { type: "radio", name: "plausible", value, checked, required: true };
    return element("label", {}, element("input", properties), ` ${text}`);
  };
  const plausible = element(
    "fieldset",
    {},
    element("legend", {}, "Was this curve close to one that you would have drawn yourself?"),
    choice("yes", "Yes"),
    choice("no", "No"),
  );
  // Enter would finish the study from here, though a short screen has not shown the last question.
  plausible.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  const caption = `Your likeliest curve in the last set: ${curveName(top)}`;
  const box = (name, question, required) =>
    textBox(question, { name, required, value: draft[name] ?? "" }, maxText);
  return {
    name: "closing",
    title: "A few last questions",
    content: [
      element("figure", {}, element("figcaption", {}, caption), curvePlot(task, top)),
      plausible,
      box("why", "Briefly, why?", true),
      box("unclear", "Did anything in this study confuse you? You may leave this empty.", false),
    ],
    button: "Finish",
    value: () => {
      const answers = [...new FormData(plausible.form)];
      return Object.fromEntries(answers.map(([name, text]) => [name, isBlank(text) ? "" : text]));
    },
  };
}

// Text beyond the limit is kept, and must be shortened by its writer.
function textBox(question, properties, maxText) {
  const counter = element("small", { id: `${properties.name}-length` });
  const area = element("textarea", { ...properties, rows: 3, "aria-describedby": counter.id });
  area.oninput = () => {
    const length = [...area.value].length; // in code points, as the server counts
    const excess = length > maxText ? `Please shorten this by ${length - maxText}.` : "";
    counter.textContent = `${length} of ${maxText} characters. ${excess}`;
    counter.className = excess && "problem";
    const blank = area.required && isBlank(area.value) ? "Please write a few words." : "";
    area.setCustomValidity(excess ? counter.textContent : blank);
  };
  area.oninput();
  return element("div", {}, element("label", {}, question, area), counter);
}
