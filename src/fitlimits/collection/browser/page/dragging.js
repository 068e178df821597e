// Drag the cards of a list: by any part with a mouse, and by the grip with a finger. A copy of the
// card, of class `lifted`, follows the pointer at the end of the list.
//
// A finger that sets off at once means to scroll. Only one that has first rested on the grip lifts
// the card, and is kept from scrolling.

const TOLERANCE = { mouse: 4, finger: 10 }; // pixels that the pointer may move in a click or a rest
const REST = 300; // milliseconds
const SCROLL = { edge: 60, pixels: 10, milliseconds: 30 }; // near the window's top and bottom

// `over(item, x, y)` is told where in the window the middle of a held card is. `drop(item)` is
// called when it is let go, and `cancel(item, place)` when it must go back to where it came from.
export function enableDragging(list, { over, drop, cancel }) {
  let rested = false;
  list.addEventListener("touchmove", (move) => rested && move.preventDefault(), { passive: false });

  list.onpointerdown = (press) => {
    const [item, mouse] = [press.target.closest("li"), press.pointerType === "mouse"];
    const grasps = mouse || press.target.closest(".grip");
    if (!item || !grasps || !press.isPrimary || press.button !== 0) return;
    const [box, place] = [item.getBoundingClientRect(), [...list.children].indexOf(item)];
    const gesture = new AbortController();
    let copy, scrolling, resting;
    let pointer = press;

    const shift = () => [pointer.clientX - press.clientX, pointer.clientY - press.clientY];
    const moves = () => Math.hypot(...shift()) > TOLERANCE[mouse ? "mouse" : "finger"];
    const carry = () => {
      const [right, down] = shift();
      const [left, top] = [box.left + right, box.top + down];
      Object.assign(copy.style, { left: `${left}px`, top: `${top}px` });
      over(item, left + box.width / 2, top + box.height / 2);
    };
    const scrollAtEdge = () => {
      if (!moves()) return;
      if (pointer.clientY < SCROLL.edge) scrollBy(0, -SCROLL.pixels);
      if (pointer.clientY > innerHeight - SCROLL.edge) scrollBy(0, SCROLL.pixels);
      carry();
    };
    const lift = () => {
      copy = list.appendChild(item.cloneNode(true));
      copy.className = "lifted";
      copy.style.width = `${box.width}px`;
      item.className = "held";
      scrolling = setInterval(scrollAtEdge, SCROLL.milliseconds);
    };
    const rest = () => {
      rested = true;
      lift();
      carry();
    };
    const follow = (event) => {
      pointer = event;
      if (!copy && moves()) (mouse ? lift : undo)();
      if (copy) carry();
    };
    const end = (outcome) => {
      gesture.abort();
      clearTimeout(resting);
      clearInterval(scrolling);
      rested = false;
      if (!copy) return;
      copy.remove();
      item.className = "";
      outcome(item, place);
    };
    const undo = () => end(cancel);

    if (!mouse) resting = setTimeout(rest, REST);
    const on = (type, action) => addEventListener(type, action, { signal: gesture.signal });
    const ours = (event) => event.pointerId === press.pointerId;
    on("pointermove", (event) => ours(event) && follow(event));
    on("pointerup", (event) => ours(event) && end(drop));
    on("pointercancel", undo);
    on("pointerdown", (event) => ours(event) || undo()); // a second finger makes it a pinch
    on("keydown", (event) => event.key === "Escape" && undo());
  };
}

// The distance in pixels from a spot in the window to a node, which is 0 inside it.
export function distance(node, x, y) {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}
