// A ranking: curves in a grid, put in order from the likeliest to the least likely.

import { distance, enableDragging } from "./dragging.js";
import { Plot, button, changed, element, paragraph } from "./elements.js";
import { pause } from "./screens.js";

// A letter follows the participant's own shuffled order, so it says nothing about its curve.
const letter = (position) => String.fromCharCode(65 + position);
export const curveName = (position) => `Curve ${letter(position)}`;

export function curvePlot(task, position) {
  const ys = task.curves[position];
  const seen = ys.map((y) => Math.round((50 * y) / task.height)); // smaller ripples do not show
  const slopes = seen.slice(1).map((y, i) => Math.sign(y - seen[i]));
  const turns = slopes.filter(Boolean).filter((sign, i, all) => i && sign !== all[i - 1]).length;
  const label = `${curveName(position)}, with ${turns} ${turns === 1 ? "turn" : "turns"}`;
  const plot = new Plot(task, "option", label);
  plot.curve(task.x, ys);
  return plot.node;
}

export function ranking(task, title, draft) {
  const shown = [...task.curves.keys()];
  const list = element("ol", {}, ...(draft ?? shown).map((position) => card(task, position)));
  const cards = () => [...list.querySelectorAll("li:not(.lifted)")];
  const order = () => cards().map((item) => Number(item.dataset.position));
  const spoken = element("p", { className: "spoken", role: "status" });

  // These two buttons stay where they are, so a second tap moves the same curve further.
  let chosen;
  const likelier = button("◄ Likelier", () => move(-1));
  const lessLikely = button("Less likely ►", () => move(1));
  const relabel = () => {
    [...list.children].forEach((item) => {
      const place = order().indexOf(Number(item.dataset.position));
      const end = { 0: " (likeliest)", [shown.length - 1]: " (least)" }[place] ?? "";
      item.querySelector(".place").textContent = `${place + 1}${end}`;
      item.firstChild.setAttribute("aria-pressed", item === chosen || item.matches(".lifted"));
    });
    likelier.disabled = lessLikely.disabled = !chosen;
  };
  const choose = (item) => {
    chosen = item ?? chosen;
    relabel();
  };
  const moved = () => {
    const position = Number(chosen.dataset.position);
    spoken.textContent = `${curveName(position)} is in place ${order().indexOf(position) + 1}.`;
    changed(list);
  };
  // The neighbours move instead of the card, which so keeps the focus and the finger.
  const moveTo = (item, place) => {
    while (cards().indexOf(item) > place) item.after(item.previousSibling);
    while (cards().indexOf(item) < place) item.before(item.nextSibling);
    relabel();
  };
  const move = (direction) => {
    if (!chosen || list.querySelector(".lifted")) return;
    moveTo(chosen, Math.max(0, Math.min(shown.length - 1, cards().indexOf(chosen) + direction)));
    chosen.scrollIntoView({ block: "nearest" });
    moved();
  };
  relabel();
  list.onclick = (event) => choose(event.target.closest("li"));
  // Tab passes other curves on its way to the buttons, so only the arrow keys follow the focus.
  const arrow = (direction) => (event) => {
    choose(event.target.closest("li"));
    move(direction);
  };
  enableDragging(list, {
    // The card takes the nearest place. The cell of the measurements counts as the first.
    over: (item, x, y) => {
      const distances = [sample, ...cards()].map((cell) => distance(cell, x, y));
      moveTo(item, Math.max(0, distances.indexOf(Math.min(...distances)) - 1));
    },
    drop: (item) => {
      choose(item);
      chosen.firstChild.focus({ preventScroll: true });
      moved();
    },
    cancel: moveTo,
  });

  const sample = element(
    "figure",
    {},
    element("figcaption", { className: "caption" }, "The measurements"),
    new Plot(task, "option", "The measurements alone").node,
  );
  const help = element(
    "p",
    { className: "help" },
    "One unknown curve produced these measurements. Put the red curves in order, from 1, the " +
      `likeliest, to ${shown.length}. Hold ≡ to drag one, or choose it and use the buttons.`,
    element("span", { className: "keys" }, " The left and right keys also move it."),
  );
  return {
    name: "ranking",
    title,
    content: [help, element("div", { className: "board" }, sample, list), spoken],
    button: "Submit order",
    controls: [likelier, lessLikely],
    keys: { arrowleft: arrow(-1), arrowright: arrow(1) },
    pause,
    value: order,
    confirm: () => String(order()) !== String(shown) || askIfMeant(list.closest("form")),
  };
}

function card(task, position) {
  const word = element("span", { className: "word" }, "Curve "); // a narrow card leaves it out
  const caption = element(
    "span",
    { className: "caption" },
    element("b", { className: "place" }),
    element("span", { "aria-hidden": true }, word, letter(position)),
    element("span", { className: "grip", "aria-hidden": true }),
  );
  const face = element("button", { type: "button" }, caption, curvePlot(task, position));
  face.onclick = () => face.focus(); // Safari does not focus a button that is clicked
  const item = element("li", {}, face);
  item.dataset.position = position;
  return item;
}

// Resolve to whether the participant means to submit the order that they were shown.
function askIfMeant(form) {
  const keep = button("Yes, submit it", () => dialog.close("yes"));
  const dialog = element(
    "dialog",
    { "aria-label": "Unchanged order" },
    paragraph("The curves are still in the random order in which they came. Is that your order?"),
    button("No, go back", () => dialog.close()),
    keep,
  );
  keep.disabled = true;
  setTimeout(() => (keep.disabled = false), pause);
  form.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
