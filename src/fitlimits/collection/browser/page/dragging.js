// Drag the cards of a list: by any part with a mouse, and by the grip with a finger, which scrolls
// anywhere else. A copy of the card, of class `lifted`, follows the pointer at the end of the list.

const TOLERANCE = 4; // pixels that the pointer may move in a click
const SCROLL = { edge: 60, pixels: 10, milliseconds: 30 }; // near the window's top and bottom

// `over(item, x, y)` is told where in the window a card is held, and `drop()` when it is let go.
export function enableDragging(list, { over, drop }) {
  list.onpointerdown = (press) => {
    const item = press.target.closest("li");
    const scrolls = press.pointerType !== "mouse" && !press.target.closest(".grip");
    if (!item || scrolls || !press.isPrimary || press.button !== 0) return;
    const [box, gesture] = [item.getBoundingClientRect(), new AbortController()];
    let copy, timer, pointer;

    const scrollAtEdge = () => {
      if (pointer.clientY < SCROLL.edge) scrollBy(0, -SCROLL.pixels);
      if (pointer.clientY > innerHeight - SCROLL.edge) scrollBy(0, SCROLL.pixels);
      over(item, pointer.clientX, pointer.clientY);
    };
    const lift = () => {
      copy = list.appendChild(item.cloneNode(true));
      copy.className = "lifted";
      copy.style.width = `${box.width}px`;
      item.className = "held";
      timer = setInterval(scrollAtEdge, SCROLL.milliseconds);
    };
    const follow = (event) => {
      pointer = event;
      const [right, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
      if (!copy && Math.hypot(right, down) <= TOLERANCE) return;
      if (!copy) lift();
      Object.assign(copy.style, { left: `${box.left + right}px`, top: `${box.top + down}px` });
      over(item, event.clientX, event.clientY);
    };
    const release = () => {
      gesture.abort();
      if (!copy) return;
      clearInterval(timer);
      copy.remove();
      item.className = "";
      drop();
    };

    const on = (type, action) => {
      const ours = (event) => event.pointerId === press.pointerId && action(event);
      addEventListener(type, ours, { signal: gesture.signal });
    };
    on("pointermove", follow);
    on("pointerup", release);
    on("pointercancel", release);
  };
}

// The distance in pixels from a spot in the window to a node, which is 0 inside it.
export function distance(node, x, y) {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}
