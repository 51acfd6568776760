// Turns mouse, touch and keys on a frame into calls on `view`: drag(right, down, event), zoom(factor, event), fit() and
// isZoomed(), and, if it has them, hover(event), tap(event) and grab(event). A grab that returns { move, end } takes that
// drag for itself.

export const ZOOM_STEP = 1.5;
const KEY_STEP_PX = 60;
const TAP_PX = 5; // a press that strays no further is a tap
const SCROLL_REST_MS = 300;

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

function followKeys(frame, view) {
  const keys = {
    ArrowLeft: (event) => view.drag(KEY_STEP_PX, 0, event),
    ArrowRight: (event) => view.drag(-KEY_STEP_PX, 0, event),
    ArrowUp: (event) => view.drag(0, KEY_STEP_PX, event),
    ArrowDown: (event) => view.drag(0, -KEY_STEP_PX, event),
    "+": () => view.zoom(ZOOM_STEP),
    "=": () => view.zoom(ZOOM_STEP),
    "-": () => view.zoom(1 / ZOOM_STEP),
    0: () => view.fit(),
  };
  frame.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key](event);
  });
}

// Someone who is scrolling the page past the frame does not mean to zoom it.
function followWheel(frame, view) {
  let lastScroll = -Infinity;
  addEventListener("scroll", (event) => (lastScroll = event.timeStamp));
  frame.addEventListener("wheel", (event) => {
    const isPassing = event.timeStamp - lastScroll < SCROLL_REST_MS || (!view.isZoomed() && event.deltaY > 0);
    if (isPassing && !event.ctrlKey) return;
    event.preventDefault();
    view.zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 150), event);
  }, { passive: false });
}

function followPointers(frame, view) {
  const pointers = new Map();
  const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  let press, grabbed;
  frame.addEventListener("dblclick", (event) => view.zoom(2, event));
  frame.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    frame.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    press = pointers.size === 1 ? event : null;
    grabbed?.end(null);
    grabbed = press && view.grab?.(event);
  });
  frame.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return view.hover?.(event);
    if (press && apart(press, event) <= TAP_PX) return;
    press = null;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((each) => each !== event);
    if (other) view.zoom((apart(event, other) || 1) / (apart(before, other) || 1), other);
    else if (grabbed) grabbed.move(event);
    else view.drag(event.clientX - before.clientX, event.clientY - before.clientY, event);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    frame.addEventListener(type, (event) => {
      const isLifted = pointers.delete(event.pointerId) && type === "pointerup";
      grabbed?.end(isLifted && !press ? event : null);
      if (isLifted && press) view.tap?.(event);
      press = grabbed = null;
    });
  }
  frame.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && view.hover?.(null));
}

export function followGestures(frame, view) {
  for (const follow of [followKeys, followWheel, followPointers]) follow(frame, view);
}
