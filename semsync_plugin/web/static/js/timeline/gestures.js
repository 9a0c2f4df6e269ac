// Dragging, pinching and the wheel.

const SLOP_PX = 5; // less than this is a click

/** `left()` is where the window's pixel 0 lies on the screen. */
export function attachGestures(stage, window, left) {
  const pointers = new Map(); // each one's x
  let [origin, dragged] = [0, false];
  const spread = () => Math.max(...pointers.values()) - Math.min(...pointers.values());
  const middle = () => (Math.max(...pointers.values()) + Math.min(...pointers.values())) / 2;

  stage.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, (origin = event.clientX));
    dragged = pointers.size > 1;
  });
  stage.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId) || !event.buttons) return;
    if (!dragged && Math.abs(event.clientX - origin) < SLOP_PX) return;
    dragged = true;
    stage.setPointerCapture(event.pointerId);
    const [wasSpread, wasMiddle] = [spread(), middle()];
    pointers.set(event.pointerId, event.clientX);
    window.pan(middle() - wasMiddle);
    if (Math.min(wasSpread, spread()) > 4 * SLOP_PX) window.zoom(spread() / wasSpread, middle() - left());
  });
  for (const type of ["pointerup", "pointercancel"]) {
    stage.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
  stage.addEventListener("click", (event) => dragged && event.detail && event.stopPropagation(), { capture: true });
  stage.addEventListener(
    "wheel",
    (event) => {
      if (event.clientX < left()) return; // over the cameras' names, the wheel scrolls the lanes
      event.preventDefault();
      const unit = event.deltaMode ? 30 : 1;
      if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        window.pan(-(event.deltaX || event.deltaY) * unit);
      } else {
        // A touchpad's pinch comes as small steps with Ctrl.
        const pace = event.ctrlKey && Math.abs(event.deltaY) < 40 ? 0.012 : 0.003;
        window.zoom(Math.exp(-event.deltaY * unit * pace), event.clientX - left());
      }
    },
    { passive: false },
  );
}
