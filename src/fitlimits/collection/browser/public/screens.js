// Each screen returns its content, the label of its button, and a function that reads its value.

import { Plot, element, heading, paragraph } from "./elements.js";

// A screen that needs no input waits this many milliseconds, or a double click would pass it unseen.
const pause = 600;

export function message(title, paragraphs, button) {
  return { content: [heading(title), ...paragraphs.map(paragraph)], button, pause };
}

export function identify() {
  const input = element("input", { type: "text", required: true, maxLength: 100 });
  const label = element("label", {}, "Please enter your participant id.", input);
  return {
    content: [heading("Welcome"), label],
    button: "Continue",
    value: () => input.value.trim(),
  };
}

export function drawing(task, title, earlier) {
  const x = task.x[earlier.length];
  const plot = new Plot(task, "canvas", "The points so far. The arrow keys move your point.");
  plot.guide(x);
  earlier.forEach((y, i) => plot.point(task.x[i], y, "drawn"));

  let height, marker;
  const place = (y) => {
    if (plot.node.closest("[inert]")) return; // the point is on its way to the server
    height = Math.max(-task.height, Math.min(task.height, Number(y.toFixed(4))));
    marker?.remove();
    marker = plot.point(x, height, "placed", 6);
    plot.node.dispatchEvent(new Event("input", { bubbles: true }));
  };
  plot.node.onpointerdown = plot.node.onpointermove = (event) => {
    const box = plot.node.getBoundingClientRect();
    if (event.buttons & 1) place(task.height * (1 - (2 * (event.clientY - box.top)) / box.height));
  };
  const nudge = (steps) => place((height ?? 0) + (steps * task.height) / 50);

  const help =
    "Click or tap the blue line where you expect the next point. You can move it until you submit.";
  return {
    content: [heading(title), paragraph(help), plot.node],
    status: `Judgment ${earlier.length + 1} out of ${task.x.length}`,
    button: "Submit point (s)",
    submitKey: "s",
    keys: { arrowup: () => nudge(1), arrowdown: () => nudge(-1) },
    ready: () => height !== undefined,
    value: () => height,
  };
}

export function ranking(task, title) {
  const list = element("ol");
  task.curves.forEach((curve, position) => {
    const plot = new Plot(task, "option", "A red curve over the points");
    plot.curve(task.x, curve);
    const item = element("li", { tabIndex: 0 }, plot.node);
    // The neighbour moves instead of the item, which so keeps the focus.
    const move = (direction) => {
      if (direction === "Up" && item.previousSibling) item.after(item.previousSibling);
      if (direction === "Down" && item.nextSibling) item.before(item.nextSibling);
      item.scrollIntoView({ block: "nearest" });
    };
    const arrow = (direction, sign) =>
      element(
        "button",
        { type: "button", tabIndex: -1, ariaLabel: direction, onclick: () => move(direction) },
        sign,
      );
    item.append(element("div", {}, arrow("Up", "▲"), arrow("Down", "▼")));
    item.onkeydown = (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      move(event.key.slice(5));
    };
    item.dataset.position = position;
    list.append(item);
  });
  new Sortable(list, {
    forceFallback: true,
    delay: 200,
    delayOnTouchOnly: true,
    filter: "button",
    preventOnFilter: false,
  });

  const help =
    "One unknown curve produced them. Put the red curves in order, with the likeliest at the top. " +
    "Drag a curve, use its arrows, or reach it with Tab and press the up and down keys.";
  return {
    content: [
      heading(title),
      paragraph("Here are some measurements."),
      new Plot(task, "sample", "The points").node,
      paragraph(help),
      list,
    ],
    button: "Submit order",
    pause,
    value: () => [...list.children].map((item) => Number(item.dataset.position)),
  };
}

export function closing() {
  const choice = (value, text) =>
    element(
      "label",
      {},
      element("input", { type: "radio", name: "plausible", value, required: true }),
      ` ${text}`,
    );
  const box = (name, question, required) =>
    element(
      "label",
      {},
      question,
      element("textarea", { name, required, rows: 3, maxLength: 2000 }),
    );
  const question =
    "Think of the last set of points. Was your top curve close to one that you would have drawn yourself?";
  return {
    content: [
      heading("A few last questions"),
      element(
        "fieldset",
        {},
        element("legend", {}, question),
        choice("yes", "Yes"),
        choice("no", "No"),
      ),
      box("why", "Briefly, why?", true),
      box("unclear", "Did anything in this study confuse you? You may leave this empty.", false),
    ],
    button: "Finish",
    value: (form) => Object.fromEntries(new FormData(form)),
  };
}

export function farewell(code) {
  const thanks = "All your answers are saved. Your completion code is:";
  return { content: [heading("Thank you"), paragraph(thanks), element("code", {}, code)] };
}
